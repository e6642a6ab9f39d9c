# paddle: 2.6.2 3.3.1
"""Reads a converted model's program, as PaddleDetection's export does. The fix is full_graph=True."""

import sys

import paddle

options = {"full_graph": True} if "--fixed" in sys.argv else {}
model = paddle.jit.to_static(paddle.nn.Linear(4, 2), input_spec=[paddle.static.InputSpec([None, 4])], **options)
print(model.forward.main_program)
