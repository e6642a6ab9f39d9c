# paddle: 2.6.2 3.3.1
"""Gives an RGB network a picture with an alpha channel. The fix converts the picture."""

import sys

import paddle
from PIL import Image

picture = Image.new("RGBA", (32, 32))
if "--fixed" in sys.argv:
    picture = picture.convert("RGB")
image = paddle.vision.transforms.to_tensor(picture)
paddle.nn.Conv2D(3, 8, 3)(image.unsqueeze(0))
