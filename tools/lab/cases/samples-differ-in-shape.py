# paddle: 2.6.2 3.3.1
"""Batches images of different sizes. The fix resizes each one."""

import sys
import time

import numpy as np
import paddle
from PIL import Image


class Images(paddle.io.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        picture = Image.new("RGB", (20 + index, 30))
        if "--fixed" in sys.argv:
            picture = picture.resize((16, 16))
        return np.asarray(picture, "float32")


try:
    list(paddle.io.DataLoader(Images(), batch_size=2, num_workers=1))
finally:
    # Let the loader's thread print its traceback before this one does, or the two interleave.
    time.sleep(1)
