# paddle: 3.3.1
"""Exports a model and loads it by Paddle 2's file name. The fix exports it in Paddle 2's format."""

import os
import sys
from pathlib import Path

if "--fixed" in sys.argv:
    os.environ["FLAGS_enable_pir_api"] = "0"  # noqa: SIM112

import paddle
from paddle import inference

paddle.jit.save(paddle.nn.Linear(4, 2), "export/inference", input_spec=[paddle.static.InputSpec([None, 4])])
print("exported:", *sorted(Path("export").iterdir()))
config = inference.Config("export/inference.pdmodel", "export/inference.pdiparams")
config.disable_glog_info()
inference.create_predictor(config)
