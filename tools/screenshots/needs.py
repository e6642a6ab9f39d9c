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
        return "needs the ocr extra: pip install '.[ocr]'"
    if not all(path.exists() for path in FONTS.values()):
        return "needs Debian's fonts-dejavu-core, fonts-liberation and fonts-wqy-microhei"
    return None
