"""Decodes an untrusted picture, within limits."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bot.screenshots.pictures import MAX_PIXELS, PictureError

Pixels = NDArray[np.uint8]

_TOO_MANY = f"the picture has more than {MAX_PIXELS // 10**6} megapixels"


def decode(data: bytes) -> Pixels:
    """The picture in grey, upright. Of an animation, the first frame."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP"))
            # The header gives the size, so this comes before anything is unpacked.
            if picture.width * picture.height > MAX_PIXELS:
                raise PictureError(_TOO_MANY)
            ImageOps.exif_transpose(picture, in_place=True)
            return np.asarray(_gray(picture))
    except Image.DecompressionBombError:
        raise PictureError(_TOO_MANY) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise PictureError("the picture is truncated or damaged") from None


def _gray(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow clips 16 bits to 8, where they must be scaled.
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        # On grey, both black and white text show.
        page = Image.new("RGB", picture.size, "#808080")
        page.paste(picture, mask=picture)
        picture = page
    # The channels count alike. By brightness, a terminal's blue and red would nearly vanish on black.
    return picture.convert("RGB").convert("L", (1 / 3, 1 / 3, 1 / 3, 0))
