# paddle: 2.6.2
# fixed on: 3.3.1
"""Calls an API of 3.x on 2.6. The fix is the upgrade."""

import paddle

print(paddle.hstack([paddle.ones([2]), paddle.zeros([2])]))
