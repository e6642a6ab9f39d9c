"""Pictures that several test modules read."""

import io

from PIL import Image, ImageDraw

from tools.screenshots.drawing import Style, draw, font

ERROR = (
    "RuntimeError: (PreconditionNotMet) holder_ should not be null. Tensor holds no memory. Call mutable_data first, "
    "or run the startup program before the main one."
)
LOG = f"""Traceback (most recent call last):
  File "/home/user/project/train.py", line 6, in <module>
    out = layer(x)
{ERROR}"""


def opened(log=LOG, **style):
    return Image.open(io.BytesIO(draw(log, Style(**style))))


def page(lines, size=(520, 420)):
    picture = Image.new("RGB", size, "white")
    for index, line in enumerate(lines):
        ImageDraw.Draw(picture).text((30, 20 + 34 * index), line, "black", font("microhei", 20))
    return picture


def receipt():
    return page(["便民超市 收银小票", "2024-01-02 10:00", "牛奶 x2    12.00", "Killed Bug Spray  8.50", "合计 20.50"])
