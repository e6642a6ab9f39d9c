"""Recognise a card's name, however it is spelt."""

from collections.abc import Iterator
from functools import cache

from bot.patterns import any_of, contains, pattern
from bot.report import data

_VENDOR = r"(?:nvidia|tesla|geforce|quadro)"
_GPU_WORD = rf"(?i){_VENDOR}|gpu|cuda|colab|\bcard|卡|显存|\d ?gb?\b"
# A bare number is more often a size or a count.
_NOT_A_CARD = r"(?i)^\s*(?:[x×*] ?\d{3}|p\b|张图|[个条步次行年轮类]|[km]i?b\b|ms\b|端口|像素|images|steps|iter)"


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.upper()))


@cache
def _named() -> dict[str, str]:
    """Each accepted spelling, and the name that it stands for."""
    spellings = {}
    for name in data.gpus().named:
        spellings[name] = name
        brand, _, rest = name.partition(" ")
        if brand in ("RTX", "Quadro") and rest[0].isalpha():
            spellings[rest] = name
    return spellings


@cache
def _by_spelling() -> dict[str, str]:
    return {_squeezed(spelling): name for spelling, name in _named().items()}


@cache
def _by_number() -> dict[str, str]:
    return {"".join(filter(str.isdigit, name)): name for name in data.gpus().geforce if name[-1].isdigit()}


def _loosely(name: str) -> str:
    has_number = name[1:].isdigit() and len(name) > 2
    return f"{name[0]}-?{name[1:]}" if has_number else name.replace(" ", "[ _-]?")


@cache
def name_pattern() -> str:
    """Matches all that may be a card's name."""
    named = any_of(_loosely(name) for name in sorted(_named(), key=len, reverse=True))
    numbers = any_of(_by_number())
    suffix = r"(?:[ -]?(?P<ti>ti))?(?:[ -]?(?P<super>super|s))?(?: ?(?P<letter>d|mx?))?"
    return (
        rf"(?i)(?:^|[^\w./\\=-]|\dx|(?:gpu|{_VENDOR})[_-]?)(?:(?P<named>{named})[mc]?"
        rf"|(?:(?P<series>rtx|gtx|gt|mx)[ _-]?(?P<number>\d{{3,4}})|(?P<bare>{numbers})){suffix})(?:x\d|_\d+g"
        r"|laptop|mobile|gpu|\b)"
    )


def find_gpus(text: str, *, needs_vendor: bool) -> Iterator[tuple[str, int]]:
    """Each card in a line, and where. A log is full of look-alikes, so there a name needs its maker beside it."""
    if needs_vendor and not contains(rf"(?i){_VENDOR}|[rg]tx|^\|\s+\d+\s+\w+-(?:SXM|PCI)", text):
        return
    for match in pattern(name_pattern()).finditer(text):
        parts = match.groupdict()
        after = text[match.end() :]
        if parts["named"]:
            name = _by_spelling()[_squeezed(parts["named"])]
            # P4 is also a level of a feature pyramid, and L4 a layer.
            if len(name) > 2 or name == "T4" or contains(_GPU_WORD, text):
                yield name, match.end()
        elif not after.startswith("...") and (number_name := _numbered(parts, text, after, needs_vendor)):
            yield number_name, match.end()


def _numbered(parts: dict[str, str | None], text: str, after: str, needs_vendor: bool) -> str | None:
    number, series = parts["number"] or parts["bare"] or "", (parts["series"] or "").upper()
    if not series:
        is_likely = int(number) >= 3050 or (int(number) > 1000 and contains(_GPU_WORD, text))
        sure = parts["ti"] or (is_likely and not needs_vendor)
        if (
            not sure
            or contains(_NOT_A_CARD, after)
            or contains(rf"\d ?[x×*,] ?{number} ?[\])]|\d{{3}} ?[x×*] ?{number}", text)
        ):
            return None
    elif number.startswith("0"):
        return None
    name = _by_number().get(number) or f"{series} {number}"
    name += (parts["letter"] or "").upper()
    return name + (" Ti" if parts["ti"] else "") + (" Super" if parts["super"] else "")


def capability_of(name: str) -> str | None:
    """A card's compute capability, if it is in our table."""
    gpus = data.gpus()
    base = name.removesuffix(" Super").removesuffix(" Ti").removesuffix("D")
    return gpus.named.get(name) or gpus.geforce.get(base)
