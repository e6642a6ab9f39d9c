# paddle: 2.6.2 3.3.1
"""Creates an optimizer with no parameters in dynamic mode. The fix passes the model's."""

import sys

import paddle

model = paddle.nn.Linear(4, 2)
optimizer = paddle.optimizer.Adam(0.01, parameters=model.parameters() if "--fixed" in sys.argv else None)
model(paddle.ones([1, 4])).mean().backward()
optimizer.step()
