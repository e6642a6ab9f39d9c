"""What drawing and reading screenshots needs, beyond the base install."""

from pathlib import Path

from bot.attachments.ocr.pictures import installed

FONTS = {
    "dejavu": Path("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"),
    "liberation": Path("/usr/share/fonts/truetype/liberation/LiberationMono-Regular.ttf"),
    "microhei": Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"),
}


def missing():
    """What to install, or None."""
    if not installed():
        return "OCR (.venv/bin/pip install '.[ocr]')"
    if not all(path.exists() for path in FONTS.values()):
        return "fonts (install fonts-dejavu-core fonts-liberation fonts-wqy-microhei)"
    return None
