"""Draws a log as a screenshot of a terminal, a notebook or an IDE."""

import io
import random
import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from tools.screenshots.needs import FONTS

# Background, text, and the colours of exception names, strings and numbers.
THEMES = {
    "dark": ("#0c0c0c", "#cccccc", None),
    "powershell": ("#012456", "#eeedf0", None),
    "ubuntu": ("#300a24", "#ffffff", None),
    "light": ("#ffffff", "#000000", None),
    "solarized": ("#fdf6e3", "#657b83", None),
    "notebook": ("#ffdddd", "#212121", ("#e75c58", "#00a250", "#208ffb")),
    "ide": ("#2b2b2b", "#ff6b68", ("#ff6b68", "#5394ec", "#ff6b68")),
}
_COLOURED = (r"[\w.]*(?:Error|Exception|EnforceNotMet)\b|^-{5,}", r'"[^"]*"', r"\b\d+\b")
_SIDEBAR = ["Project", "configs", "dataset", "output", "tools", "infer.py", "train.py", "README.md", "setup.py"]


@dataclass(frozen=True)
class Style:
    theme: str = "dark"
    font: str = "dejavu"
    size: int = 14
    columns: int = 100
    rows: int = 40
    spacing: float = 1.3
    format: str = "PNG"
    quality: int = 75
    # A page breaks lines between words, and a terminal at its last column.
    word_wrap: bool = False
    chinese_paths: bool = False
    # A title bar, a file list and a scroll bar around the log.
    window: bool = False
    # What a chat program does to a picture, or a high-density display.
    scale: float = 1.0


def random_style(seed):
    chance = random.Random(seed)
    theme = chance.choice(list(THEMES))
    return Style(
        theme=theme,
        font=chance.choice(list(FONTS)),
        size=chance.randint(12, 20),
        columns=chance.choice([80, 100, 120, 150, 180]),
        spacing=chance.uniform(1.17, 1.5),
        format=chance.choice(["PNG", "PNG", "JPEG", "JPEG", "WEBP"]),
        quality=chance.randint(55, 90),
        word_wrap=theme == "notebook" and chance.random() < 0.7,
        chinese_paths=chance.random() < 0.35,
        window=chance.random() < 0.3,
        scale=chance.choice([1, 1, 1, 1, 0.85, 1.5]),
    )


@cache
def font(name, size):
    # The second face in MicroHei's file is the monospaced one.
    return ImageFont.truetype(FONTS[name], size, index=int(name == "microhei"))


def _cells(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _wrapped(line, style):
    """The (start, end) of each row that `line` takes."""
    start = used = 0
    for index, character in enumerate(line):
        used += _cells(character)
        if used > style.columns and not (style.word_wrap and character == " "):
            space = line.rfind(" ", start, index) if style.word_wrap else -1
            end = space + 1 if line[start : max(space, 0)].strip() else index
            yield start, end
            start, used = end, _cells(line[end : index + 1])
    yield start, len(line)


def shown(log, style):
    """The last lines of `log`, as many as fit on the screen."""
    if style.chinese_paths:
        log = re.sub(r"(/home/|/Users/|\\Users\\)user\b", r"\1用户", log).replace("/project/", "/文字识别项目/")
    lines = log.expandtabs().strip("\n").splitlines()
    while len(lines) > 1 and sum(len(list(_wrapped(line, style))) for line in lines) > style.rows:
        lines.pop(0)
    return "\n".join(lines)


def _rows(log, style):
    """Each row on the screen, as its characters with their colours."""
    _, plain, colours = THEMES[style.theme]
    for line in shown(log, style).splitlines():
        inks = [plain] * len(line)
        for source, colour in zip(_COLOURED, colours or (), strict=False):
            for match in re.finditer(source, line):
                inks[match.start() : match.end()] = [colour] * len(match[0])
        for start, end in _wrapped(line, style):
            yield list(zip(line[start:end], inks[start:end], strict=True))


def _draw_window(pen, picture, left, style):
    small = font("microhei", 13)
    pen.rectangle((0, 0, left - 10, picture.height), "#3c3f41")
    pen.rectangle((0, 0, picture.width, 28), "#dddddd")
    pen.text((left, 6), "文件  编辑  查看  终端  帮助", "#222222", small)
    for index, name in enumerate(_SIDEBAR):
        pen.text((12 + 10 * bool(index), 36 + 22 * index), name, "#bbbbbb", small)
    pen.rectangle((picture.width - 12, picture.height // 2, picture.width - 3, picture.height), "#888888")


def draw(log, style=Style()):
    """The bytes of a screenshot of `log`."""
    rows = list(_rows(log, style))
    latin, chinese = font(style.font, style.size), font("microhei", style.size)
    cell, pitch = round(latin.getlength("m")), round(style.size * style.spacing)
    left, top, right = (160, 36, 20) if style.window else (6, 6, 6)
    size = left + cell * style.columns + right, top + pitch * len(rows) + 8
    picture = Image.new("RGB", size, THEMES[style.theme][0])
    pen = ImageDraw.Draw(picture)
    if style.window:
        _draw_window(pen, picture, left, style)
    for number, row in enumerate(rows):
        x, baseline = left, top + pitch * number + style.size
        for character, ink in row:
            pen.text((x, baseline), character, ink, latin if _cells(character) == 1 else chinese, anchor="ls")
            x += cell * _cells(character)
    if style.scale != 1:
        picture = picture.resize([round(side * style.scale) for side in size], Image.Resampling.LANCZOS)
    return encoded(picture, style.format, quality=style.quality)


def encoded(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()
