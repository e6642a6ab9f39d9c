"""What counts as a picture, and whether we can read one. Needs only the standard library."""

from importlib.util import find_spec

MAX_BYTES = 10 * 2**20
MAX_PIXELS = 25_000_000
TOO_LARGE = f"the picture is larger than {MAX_BYTES // 2**20} MB"


def installed() -> bool:
    """Whether the `ocr` extra is there. Imports none of it."""
    return all(find_spec(name) for name in ("onnxruntime", "rapidocr"))


def is_picture(data: bytes) -> bool:
    """Whether `data` starts as a PNG, JPEG, WebP, GIF or BMP file does."""
    return (
        data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"))
        or (data[:4] == b"RIFF" and data[8:12] == b"WEBP")
        # A text may start with "BM" too, but never goes on with the header's four reserved zeros.
        or (data[:2] == b"BM" and data[6:10] == bytes(4))
    )
