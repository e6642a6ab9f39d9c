# paddle: 2.6.2 3.3.1
"""Gives a predictor a training checkpoint. The fix gives it the exported parameters."""

import sys

import paddle
from paddle import inference

layer = paddle.nn.Linear(4, 2)
paddle.save(layer.state_dict(), "model.pdparams")
paddle.jit.save(layer, "model", input_spec=[paddle.static.InputSpec([None, 4])])
program = "model.pdmodel" if paddle.__version__.startswith("2.") else "model.json"
config = inference.Config(program, "model.pdiparams" if "--fixed" in sys.argv else "model.pdparams")
config.disable_glog_info()
inference.create_predictor(config)
