# paddle: 3.3.1
# fixed on: 2.6.2
"""Runs a program that holds the old iou_similarity operator. The fix is the older release."""

import os

# The format that old models were exported in.
os.environ.update(FLAGS_enable_pir_api="0")

import numpy as np
import paddle

paddle.enable_static()
block = paddle.static.default_main_program().global_block()
boxes = paddle.static.data("boxes", [1, 4])
overlap = block.create_var(name="overlap", dtype="float32")
block.append_op(type="iou_similarity", inputs={"X": boxes, "Y": boxes}, outputs={"Out": overlap})
print(paddle.static.Executor().run(feed={"boxes": np.array([[0, 0, 1, 1]], "float32")}, fetch_list=[overlap]))
