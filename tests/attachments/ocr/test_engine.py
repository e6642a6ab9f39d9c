"""Pictures of many kinds, through the real process and the real models."""

import math

import pytest
from PIL import Image, ImageDraw, ImageFilter

from bot.attachments.errors import InputError
from bot.attachments.ocr.pictures import is_picture
from tests.attachments.ocr.screens import ERROR, LOG, opened, page, receipt
from tools.screenshots.drawing import Style, draw, encoded, font

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "style",
    [
        Style(columns=80),
        Style(theme="light", font="liberation", size=12, format="JPEG", spacing=1.2),
        Style(theme="notebook", font="microhei", size=17, word_wrap=True, format="WEBP"),
        Style(theme="powershell", size=20, format="BMP"),
        Style(theme="ide", size=16, scale=2, format="GIF"),
    ],
    ids=lambda style: f"{style.theme}-{style.format}",
)
def test_a_log_is_read_to_the_letter(ocr, style):
    picture = draw(LOG, style)
    assert is_picture(picture[:16])
    assert ocr.read(picture).text == LOG


def test_chinese_paths_are_kept_and_the_file_list_is_not(ocr):
    text = ocr.read(draw(LOG, Style(size=16, window=True, chinese_paths=True))).text
    assert '  File "/home/用户/文字识别项目/train.py", line 6, in <module>' in text.splitlines()
    assert text.endswith(ERROR)
    assert "configs" not in text


def test_carets_under_the_code_are_left_out(ocr):
    assert (
        ocr.read(draw(LOG.replace("(x)\n", "(x)\n          ^^^^^^^^\n"), Style(font="liberation", size=17))).text == LOG
    )


def on_a_large_screen():
    screen = Image.new("RGB", (1920, 1080), "#0c0c0c")
    screen.paste(opened(size=13, spacing=1.2), (900, 850))
    return encoded(screen)


def in_an_ide():
    screen = Image.new("RGB", (1100, 420), "#2b2b2b")
    pen, small = ImageDraw.Draw(screen), font("microhei", 13)
    screen.paste(opened("import paddle\n" + "out = layer(x) + " * 6, theme="ide", columns=110), (200, 10))
    pen.text((8, 230), "Run:  train", "#bbbbbb", small)
    for top in range(265, 340, 24):
        pen.rectangle((36, top, 48, top + 12), outline="#aaaaaa")
    screen.paste(opened(theme="ide", columns=80), (66, 255))
    pen.text((8, 395), "Version Control   Problems   Terminal   Python Console", "#bbbbbb", small)
    pen.text((850, 395), "12:1  UTF-8  4 spaces  Python 3.8", "#bbbbbb", small)
    return encoded(screen)


def photographed():
    tilted = opened(size=24).rotate(2.5, Image.Resampling.BICUBIC, expand=True, fillcolor="#0c0c0c")
    return encoded(tilted.filter(ImageFilter.GaussianBlur(0.8)), "JPEG")


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(opened().rotate(90, expand=True), "JPEG", exif=exif, quality=90)


def transparent():
    picture = Image.new("RGBA", opened().size, "black")
    picture.putalpha(opened().convert("L").point(lambda value: max(0, value - 12) * 1.3))
    return encoded(picture)


def sixteen_bits():
    return encoded(opened().convert("L").convert("I").point(lambda value: value * 256).convert("I;16"))


def cropped_to_the_ink():
    picture = opened()
    return encoded(picture.crop(picture.convert("L").point(lambda value: value > 60).getbbox()))


@pytest.mark.parametrize(
    "picture",
    [on_a_large_screen, in_an_ide, photographed, turned_by_exif, transparent, sixteen_bits, cropped_to_the_ink],
)
def test_awkward_pictures(ocr, picture):
    assert ERROR in ocr.read(picture()).text.splitlines()


def test_a_run_of_zeros_keeps_its_length(ocr):
    line = "MemoryError: (ResourceExhausted) Fail to alloc memory of 256000000000000 size, error code is 12."
    assert ocr.read(draw(line, Style(font="microhei", size=15, format="JPEG"))).text == line


@pytest.mark.parametrize("top", [11, 14, 17])
def test_a_row_that_the_edge_cuts_through_spoils_nothing(ocr, top):
    picture = opened("UserWarning: the compiler cache was not found, so building may be slow\n" + LOG)
    assert ocr.read(encoded(picture.crop((0, top, *picture.size)))).text.endswith(LOG)


def test_one_line_alone(ocr):
    line = "ModuleNotFoundError: No module named 'paddle'"
    assert ocr.read(draw(line, Style(columns=46))).text == line


def test_a_long_log_is_read(ocr):
    log = "\n".join(["ValueError: first", *(f"step {step}" for step in range(90)), "OSError: last"])
    lines = ocr.read(draw(log, Style(rows=100, columns=20))).text.splitlines()
    assert (lines[0], lines[-1]) == ("ValueError: first", "OSError: last")


def loss_curve():
    picture = page(["train loss: nan after step 900", *[""] * 9, "0    200    400    600    800"])
    ImageDraw.Draw(picture).line([(x, 340 - 260 * math.exp((30 - x) / 90)) for x in range(30, 500)], "blue", 2)
    return picture


@pytest.mark.parametrize(
    "picture",
    [
        receipt,
        loss_curve,
        pytest.param(lambda: Image.effect_noise((600, 400), 80), id="noise"),
        pytest.param(lambda: Image.new("RGB", (1, 1)), id="dot"),
        pytest.param(lambda: Image.new("RGB", (60000, 3)), id="wide"),
        pytest.param(lambda: Image.new("RGB", (12, 60000)), id="tall"),
        pytest.param(lambda: Image.new("RGBA", (5000, 5000)), id="largest"),
        pytest.param(lambda: opened().filter(ImageFilter.GaussianBlur(2.2)), id="blurred log"),
        pytest.param(lambda: opened(scale=0.42), id="shrunken log"),
        pytest.param(lambda: opened(scale=0.33), id="thumbnail of a log"),
    ],
)
def test_what_is_no_legible_log_gives_no_text(ocr, picture):
    assert ocr.read(encoded(picture(), compress_level=1)).text == ""


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
@pytest.mark.parametrize("share", [0.01, 0.8])
def test_a_truncated_file_is_refused(ocr, format, share):
    data = draw(LOG, Style(format=format))
    with pytest.raises(InputError, match="truncated or damaged"):
        ocr.read(data[: int(len(data) * share)])


def claiming_size(side):
    """A BMP whose header gives this size."""
    data = encoded(Image.new("1", (8, 8)), "BMP")
    return data[:18] + side.to_bytes(4, "little") * 2 + data[26:]


@pytest.mark.parametrize("side", [5001, 20000])
def test_too_many_pixels_are_refused(ocr, side):
    with pytest.raises(InputError, match="more than 25 megapixels"):
        ocr.read(claiming_size(side))
