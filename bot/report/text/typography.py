"""Undo what editors, chat programs and input methods do to the punctuation of a pasted log."""

from bot.patterns import any_of, contains

_ESCAPED_MARKS = "`*_{}[]()<>#+-.!|~=\"':,/&"
# No program prints these, and no Windows path such as `D:\_work` shows them.
_SIGNS_OF_ESCAPING = any_of(
    [
        r"\\_\\_|\w\\_\w+\\_\w|\w\\_\w.*\\[\[(]|(?m:^|[ '\"(.])\w+\\_\w",
        r"\\\[Hint|\\<module\\?>|Traceback \\\(|\\\*\\\*|\\\((?:at |core )",
    ]
)

_WIDE = "，：；！？（）［］＜＞＝．。“”‘’＂＇"
_PLAIN = str.maketrans(_WIDE, ",:;!?()[]<>=..\"\"''\"'")
# A mark at the end of a line may be the reporter's own full stop.
_WIDE_WITHIN = f"[{_WIDE}].|[）］＞”’＂＇：]"
_WIDE_WITH_ITS_SPACE = r"[A-Za-z\"”\d]， [A-Za-z\d]|Error： "
# Chinese that is not a folder's name.
_CHINESE = r"(?:^|[^/\\\p{Han}])\p{Han}"
# In this order: the colons of C++ names, paths and addresses had no space.
_LOST_SPACES = (("：：", "::"), ("：/", ":/"), ("：\\", ":\\"), ("： ", ": "), ("：", ": "), ("，", ", "), ("；", "; "))


def without_markdown_escapes(text: str) -> str:
    """A text without the backslashes that an editor put before Markdown's marks, if it shows that one did."""
    if "\\" not in text or not contains(_SIGNS_OF_ESCAPING, text):
        return text
    return "\n".join(map(_unescaped_line, text.split("\n")))


def _unescaped_line(line: str) -> str:
    # An editor that escapes leaves no underscore bare.
    if "\\" not in line or line.count("_") != line.count("\\_"):
        return line
    # NUL, which a cleaned text lacks, keeps an escaped backslash out of the way.
    line = line.replace("\\\\", "\0")
    for mark in _ESCAPED_MARKS:
        line = line.replace("\\" + mark, mark)
    return line.replace("\0", "\\")


def with_plain_punctuation(text: str) -> str:
    """A text with ASCII in place of full-width marks and curly quotes, in the lines that hold no Chinese."""
    if text.isascii():
        return text
    # A full-width comma often takes the place of the space after it too.
    kept_spaces = contains(_WIDE_WITH_ITS_SPACE, text)
    return "\n".join(_plain_line(line, kept_spaces) for line in text.split("\n"))


def _plain_line(line: str, kept_spaces: bool) -> str:
    if line.isascii() or contains(_CHINESE, line) or not contains(_WIDE_WITHIN, line):
        return line
    if not kept_spaces:
        for wide, plain in _LOST_SPACES:
            line = line.replace(wide, plain)
    return line.translate(_PLAIN)
