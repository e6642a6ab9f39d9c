# paddle: 2.6.2 3.3.1
"""Returns PIL pictures from a dataset. The fix returns arrays."""

import sys
import time

import numpy as np
import paddle
from PIL import Image


class Pictures(paddle.io.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        picture = Image.new("RGB", (8, 8))
        return np.asarray(picture, "float32") if "--fixed" in sys.argv else picture, index


try:
    list(paddle.io.DataLoader(Pictures(), batch_size=2, num_workers=1))
finally:
    # Let the loader's thread print its traceback before this one does, or the two interleave.
    time.sleep(1)
