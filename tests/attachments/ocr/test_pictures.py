import subprocess
import sys

import pytest

from bot.attachments.errors import InputError
from bot.attachments.ocr.ocr import Ocr
from bot.attachments.ocr.pictures import MAX_BYTES, is_picture

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize("data", [b"", b"BMN model fails to train", b"RIFF\0\0\0\0WAVEfmt ", b"<svg/>", b"\xff\xfeT\0"])
def test_text_and_other_files_are_not_pictures(data):
    assert not is_picture(data)
    with pytest.raises(InputError, match="not a PNG, JPEG"):
        Ocr().read(data)


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(InputError, match="larger than 10 MB"):
        Ocr().read(PNG + bytes(MAX_BYTES))


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(InputError, match=r"pip install '\.\[ocr\]'"):
        Ocr().read(PNG)


def test_the_bots_own_process_loads_none_of_the_extra():
    script = (
        "import sys, bot.triage.downloads, bot.attachments.ocr.pictures as pictures; pictures.installed();"
        "print({'rapidocr', 'onnxruntime', 'numpy', 'cv2', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
