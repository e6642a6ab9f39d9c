# paddle: 2.6.2 3.3.1
"""Takes the softmax of integers. The fix casts to float32."""

import sys

import paddle

scores = paddle.to_tensor([1, 2, 3])
if "--fixed" in sys.argv:
    scores = scores.astype("float32")
print(paddle.nn.functional.softmax(scores))
