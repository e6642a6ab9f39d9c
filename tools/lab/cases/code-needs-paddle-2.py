# paddle: 1.8.5
# fixed on: 2.6.2
"""Runs 2.x code on 1.x. The fix is the upgrade."""

import paddle

print(paddle.to_tensor([1.0, 2.0]))
