"""Screenshots as people send them: drawn on, shrunken and cropped."""

import pytest
from PIL import ImageDraw

from bot.attachments.ocr.transcript import with_certainty
from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from tests.attachments.ocr.screens import LOG, opened
from tools.screenshots.drawing import Style, draw, encoded, font

pytestmark = pytest.mark.slow

SHORT = """Traceback (most recent call last):
  File "/home/user/project/train.py", line 6, in <module>
    out = layer(x)
KeyError: 'my_own_setting'"""
PEN = "#f5321e"


def diagnosis_of(transcript):
    report = read_report("", "", screenshots=[transcript.text])
    return diagnose(with_certainty(report, transcript.unsure_lines), load_catalog())


# At 20 px a character is 12 wide, and the error's row lies between 84 and 110.
def frame(pen, color=PEN):
    pen.rounded_rectangle((2, 84, 326, 112), 4, outline=color, width=2)


def green_frame(pen):
    frame(pen, "#7ad321")


def underline(pen):
    pen.line([(6, 113), (150, 114), (320, 112)], PEN, 3)


def arrow_and_note(pen):
    pen.line([(350, 98), (440, 94)], PEN, 4)
    pen.polygon([(335, 98), (358, 88), (358, 108)], PEN)
    pen.text((455, 80), "这里报错了", PEN, font("microhei", 28))


def english_note(pen):
    pen.text((400, 86), "fails right here", PEN, font("microhei", 20))


@pytest.mark.parametrize(
    ("theme", "mark"),
    [
        ("light", frame),
        ("dark", green_frame),
        ("light", underline),
        ("dark", arrow_and_note),
        ("light", english_note),
        ("ide", frame),
    ],
)
def test_what_the_reporter_drew_is_not_read(ocr, theme, mark):
    picture = opened(SHORT, theme=theme, size=20, columns=62)
    mark(ImageDraw.Draw(picture))
    assert ocr.read(encoded(picture, "JPEG", quality=90)).text == SHORT


def test_a_logs_own_red_line_is_read_even_in_a_red_frame(ocr):
    picture = opened(SHORT.replace("KeyError: 'my_own_setting'", "."), size=20, columns=62)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 86, 60, 112), "#0c0c0c")
    pen.text((6, 104), "KeyError: 'my_own_setting'", PEN, font("dejavu", 20), anchor="ls")
    frame(pen)
    assert ocr.read(encoded(picture)).text == SHORT


def test_an_underlined_link_keeps_its_letters(ocr):
    picture = opened(SHORT, theme="ide", size=20, columns=62)
    ImageDraw.Draw(picture).line([(102, 55), (426, 55)], "#5394ec", 1)
    assert "/home/user/project/train.py" in ocr.read(encoded(picture)).text


@pytest.mark.parametrize("style", [Style(size=9, theme="light"), Style(scale=0.55)], ids=["9 px", "shrunken"])
def test_small_print_gets_its_family(ocr, style):
    assert diagnosis_of(ocr.read(draw(LOG, style))).findings[0].family == "tensor-not-initialized"


@pytest.mark.parametrize("cut", [(12, 0, 0), (0, 58, 0), (0, 0, 130)], ids=["left", "top", "right"])
def test_a_cropped_log_gets_its_family(ocr, cut):
    picture, (left, top, right) = opened(), cut
    cropped = picture.crop((left, top, picture.width - right, picture.height))
    assert diagnosis_of(ocr.read(encoded(cropped))).findings[0].family == "tensor-not-initialized"


def test_an_unknown_error_that_was_read_exactly_is_not_asked_for(ocr):
    diagnosis = diagnosis_of(ocr.read(draw(SHORT, Style(columns=62))))
    assert (diagnosis.report.signature.message, diagnosis.outcome) == ("'my_own_setting'", "unknown")


@pytest.mark.parametrize(
    "picture",
    [lambda: opened(SHORT, columns=62, scale=0.55), lambda: opened(SHORT).crop((0, 0, 170, 80))],
    ids=["small print", "cut off"],
)
def test_one_that_may_be_misread_is_asked_for(ocr, picture):
    diagnosis = diagnosis_of(ocr.read(encoded(picture())))
    assert (diagnosis.report.signature.exception, diagnosis.outcome) == ("KeyError", "ask")
