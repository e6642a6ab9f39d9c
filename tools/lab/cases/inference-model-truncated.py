# paddle: 2.6.2 3.3.1
"""Gives a predictor parameters that were cut short. The fix exports them again."""

import os
import sys

import paddle
from paddle import inference


def export():
    paddle.jit.save(paddle.nn.Linear(4, 2), "model", input_spec=[paddle.static.InputSpec([None, 4])])


export()
os.truncate("model.pdiparams", 40)
if "--fixed" in sys.argv:
    export()
program = "model.pdmodel" if paddle.__version__.startswith("2.") else "model.json"
config = inference.Config(program, "model.pdiparams")
config.disable_glog_info()
inference.create_predictor(config)
