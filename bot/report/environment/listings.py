"""Read the lists of packages that pip and conda print."""

from collections.abc import Iterator

from packaging.utils import canonicalize_name

from bot.patterns import Match, contains, pattern
from bot.report import data
from bot.report.environment.patterns import grammar

_NAME = grammar()["PACKAGE"]
_VERSION = grammar()["PACKAGE_VERSION"]
# `pip list`, `pip freeze`, `conda list` and `conda env export`.
_ROW = rf"(?m)^[ \t|-]*({_NAME})(?:[ \t|]+|==?)({_VERSION})(?:\+[\w.]+)?(?:=\w+|(?:[ \t]+[!-~]+){{0,2}})[ \t|]*$"
_HEADER = r"(?m)^\W*(?:Package|Name)[ \t|]+Version\b"
_ROWS = rf"(?:{_ROW}\n){{2}}"
_INSTALLED = r"(?m)^Successfully installed .*"
_INSTALLED_ITEM = rf" ({_NAME})-({_VERSION})"


def listed_packages(text: str) -> Iterator[tuple[str, str]]:
    """Each name and version in a list."""
    if "Successfully installed" in text:
        for line in pattern(_INSTALLED).finditer(text):
            yield from ((item[1], item[2]) for item in pattern(_INSTALLED_ITEM).finditer(line[0]))
    has_header = contains(_HEADER, text)
    if not has_header and not contains(_ROWS, text + "\n"):
        return
    for rows in _adjacent_rows(text):
        if _is_package_list(rows, has_header):
            yield from ((row[1], row[2]) for row in rows if row[1].lower() not in data.suites().not_packages)


def _adjacent_rows(text: str) -> Iterator[list[Match]]:
    rows: list[Match] = []
    for row in pattern(_ROW).finditer(text):
        # A row that cannot be read, such as `pytz 2024a`, does not end a list.
        if rows and text.count("\n", rows[-1].end(), row.start()) > 3:
            yield rows
            rows = []
        rows.append(row)
    yield rows


def _is_package_list(rows: list[Match], has_header: bool) -> bool:
    """Whether the rows are packages, and not a table of metrics or settings."""
    known = data.suites().known_packages
    if any(canonicalize_name(row[1]) in known for row in rows):
        return True
    return has_header and any(row[2].count(".") > 1 for row in rows)
