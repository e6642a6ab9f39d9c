"""Undo what editors, chat programs and input methods do to the punctuation of a pasted log."""

import re

from bot.patterns import contains

# Python's own engine, for it looks around; none of these can backtrack.
_ESCAPE = re.compile(r"\\([\\`*_{}\[\]()<>#+\-.!|~=\"':,/&])")
_BARE_UNDERSCORE = re.compile(r"(?<!\\)_")
_MARK_WITHOUT_SPACE = re.compile(r"([，：；])(?![\s，：；/\\]|$)")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_CHINESE_FOLDER = re.compile(r"[/\\][\u4e00-\u9fff]+")

# No program prints these; a Windows path such as `D:\_work` shows none of them.
_MARKDOWN_ESCAPES = (
    r"\\_\\_|\w\\_\w+\\_\w|\\\[Hint|\\<module\\?>|Traceback \\\(|\\\*\\\*|\\\((?:at |core )|\w\\_\w.*\\[\[(]"
)
_ESCAPED_NAME = r"(?m)(?:^|[ '\"(.])\w+\\_\w"
_WIDE = "，：；！？（）［］＜＞＝．。“”‘’＂＇"
_PLAIN = str.maketrans(_WIDE, ",:;!?()[]<>=..\"\"''\"'")
_WIDE_WITHIN = f"[{_WIDE}].|[）］＞”’＂＇：]"


def without_markdown_escapes(text: str) -> str:
    """A text without the backslashes that an editor put before Markdown's marks, if it shows that one did."""
    if "\\" not in text or not (contains(_MARKDOWN_ESCAPES, text) or contains(_ESCAPED_NAME, text)):
        return text
    # An editor that escapes leaves no underscore bare.
    lines = (line if _BARE_UNDERSCORE.search(line) else _ESCAPE.sub(r"\1", line) for line in text.split("\n"))
    return "\n".join(lines)


def with_plain_punctuation(text: str) -> str:
    """A text with ASCII in place of full-width marks and curly quotes, in the lines that hold no Chinese."""
    if text.isascii():
        return text
    # A full-width comma often takes the place of the space after it too.
    kept_spaces = contains(r"[A-Za-z\"”\d]， [A-Za-z\d]|Error： ", text)
    return "\n".join(_plain_line(line, kept_spaces) for line in text.split("\n"))


def _plain_line(line: str, kept_spaces: bool) -> str:
    if line.isascii() or _CHINESE.search(_CHINESE_FOLDER.sub("", line)) or not contains(_WIDE_WITHIN, line):
        return line
    if not kept_spaces:
        line = _MARK_WITHOUT_SPACE.sub(r"\1 ", line)
    return line.translate(_PLAIN)
