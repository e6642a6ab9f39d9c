"""Decodes an untrusted picture, within limits."""

import io
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bot.attachments.errors import InputError
from bot.attachments.ocr.pictures import MAX_PIXELS

Pixels = NDArray[np.uint8]

# How far apart, of 255, the channels of a strong color are. JPEG washes out a thin line.
_VIVID = 60
_TOO_MANY = f"the picture has more than {MAX_PIXELS // 10**6} megapixels"


class Picture(NamedTuple):
    """A picture's pixels, and where they have a marker pen's colors."""

    gray: Pixels
    vivid: NDArray[np.bool_]
    red: NDArray[np.bool_]


def decode(data: bytes) -> Picture:
    """The picture, upright. Of an animation, the first frame."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP"))
            # The header gives the size, so this comes before anything is unpacked.
            if picture.width * picture.height > MAX_PIXELS:
                raise InputError(_TOO_MANY)
            ImageOps.exif_transpose(picture, in_place=True)
            return _split(_rgb(picture))
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError("the picture is truncated or damaged") from None


def _split(picture: Image.Image) -> Picture:
    # The channels count alike. By brightness, a terminal's blue and red would nearly vanish on black.
    gray = np.asarray(picture.convert("L", (1 / 3, 1 / 3, 1 / 3, 0)))
    red, green, blue = map(np.asarray, picture.split())
    others = np.maximum(green, blue)
    vivid = np.maximum(red, others) - np.minimum(red, np.minimum(green, blue)) > _VIVID
    # A background, such as PowerShell's blue, may be a strong color too.
    background = int(np.median(gray[::8, ::8]))
    vivid &= (gray < background - 20) | (gray > background + 20)
    is_reddish = np.maximum(red, others) - others > _VIVID
    is_orange = others - blue > _VIVID
    return Picture(gray, vivid, red=is_reddish & ~is_orange)


def _rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow clips 16 bits to 8, where they must be scaled.
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)).convert("RGB")
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        # On grey, both black and white text show.
        page = Image.new("RGB", picture.size, "#808080")
        page.paste(picture, mask=picture)
        picture = page
    return picture.convert("RGB")
