# paddle: 3.3.1
"""A model that resizes by a scale factor is run with oneDNN."""

import sys

import numpy as np
import paddle
from paddle import inference

model = paddle.nn.Sequential(paddle.nn.Conv2D(3, 8, 3), paddle.nn.Upsample(scale_factor=2))
paddle.jit.save(model, "model", input_spec=[paddle.static.InputSpec([None, 3, None, None])])

config = inference.Config("model.json", "model.pdiparams")
config.disable_glog_info()
if "--fixed" in sys.argv:
    config.disable_onednn()
else:
    config.enable_onednn()
predictor = inference.create_predictor(config)
predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(np.ones((1, 3, 32, 32), "float32"))
predictor.run()
