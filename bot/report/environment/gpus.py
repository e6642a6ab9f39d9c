"""Recognize a card's name, however it is spelt."""

from collections.abc import Iterator
from functools import cache

from bot.patterns import Match, any_of, contains, pattern
from bot.report import data

_VENDOR = r"(?:nvidia|tesla|geforce|quadro)"
_GPU_WORD = rf"(?i){_VENDOR}|gpu|cuda|colab|\bcard|卡|显存|\d ?gb?\b"
_VENDOR_SIGN = rf"(?i){_VENDOR}|[rg]tx|^\|\s+\d+\s+\w+-(?:SXM|PCI)"
_AFTER_GPU_WORD = rf"(?i)(?:{_VENDOR}|gpu|显卡)[\s:是为]*\w+$"
# Lower numbers are also years and sizes.
_LOWEST_UNMISTAKABLE = 3050
_SHAPE_END = r"\d ?[x×*,] ?(\d+) ?[\])]"
_RESOLUTION = r"(?:\d{3} ?[x×*] ?|1920[ ,]+)(\d+)"
_UNIT = r"(?i)^\.\d|^\s*(?:[x×*] ?\d{3}|p\b|张图|[个条步次行年轮类]|[km]i?b\b|ms\b|端口|像素|images|steps|iter)"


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
    """A pattern for a name with any spacing."""
    is_letter_and_number = len(name) > 2 and name[1:].isdigit()
    if is_letter_and_number:
        return f"{name[0]}-?{name[1:]}"
    return name.replace("(", r"\(?").removesuffix(")").replace(" ", "[ _-]?")


@cache
def name_pattern() -> str:
    """A pattern for all that may be a card's name."""
    named = any_of(_loosely(name) for name in sorted(_named(), key=len, reverse=True))
    numbers = any_of(_by_number())
    suffix = r"(?:[ -]?(?P<ti>ti))?(?:[ -]?(?P<super>super|s))?(?: ?(?P<letter>d|mx?))?"
    return (
        rf"(?i)(?:^|[^\w./\\=-]|\dx|(?:gpu|{_VENDOR})[_-]?)(?:(?P<named>{named})[mc]?"
        rf"|(?:(?P<series>rtx|gtx|gt|mx)[ _-]?(?P<number>\d{{3,4}})|(?P<bare>{numbers})){suffix})(?:x\d|_\d+g"
        r"|laptop|mobile|gpu|\b)"
    )


def find_gpus(text: str, *, needs_vendor: bool) -> Iterator[tuple[str, int]]:
    """Each card in a line, and where it ends. A log is full of look-alikes, so there a name needs its maker."""
    if needs_vendor and not contains(_VENDOR_SIGN, text):
        return
    for match in pattern(name_pattern()).finditer(text):
        name = _named_card(match, text) if match["named"] else _numbered_card(match, text, needs_vendor)
        if name:
            yield name, match.end()


def _named_card(match: Match, text: str) -> str | None:
    name = _by_spelling()[_squeezed(match["named"])]
    if name in data.gpus().look_alikes and not contains(_AFTER_GPU_WORD, text[: match.end()]):
        return None
    is_key_in_data = contains(r"^:\d{3}|^:0\b", text[match.end() :])
    if is_key_in_data:
        return None
    # P4 is also a level of a feature pyramid, and L4 a layer.
    is_ambiguous = len(name) == 2 and name != "T4"
    if is_ambiguous and not contains(_GPU_WORD, text):
        return None
    return name


def _numbered_card(match: Match, text: str, needs_vendor: bool) -> str | None:
    is_cut_short = text.startswith("...", match.end())
    number = match["number"] or match["bare"]
    if is_cut_short or number.startswith("0"):
        return None
    if match["bare"] and not _is_bare_card(match, text, needs_vendor):
        return None
    name = _by_number().get(number) or f"{match['series'].upper()} {number}"
    if match["letter"]:
        name += match["letter"].upper()
    if match["ti"]:
        name += " Ti"
    if match["super"]:
        name += " Super"
    return name


def _is_bare_card(match: Match, text: str, needs_vendor: bool) -> bool:
    """Whether a number with no RTX or GTX before it is a card, and not a size or a count."""
    if match[0].startswith("#") or contains(_UNIT, text[match.end() :]) or _is_dimension(match["bare"], text):
        return False
    if match["ti"]:
        return True
    if needs_vendor:
        return False
    number = int(match["bare"])
    if number >= _LOWEST_UNMISTAKABLE:
        return True
    return number > 1000 and contains(_GPU_WORD, text)


def _is_dimension(number: str, text: str) -> bool:
    """Whether the number ends a shape or a resolution, as in `[3, 1080]` or `1920x1080`."""
    if any(match[1] == number for match in pattern(_SHAPE_END).finditer(text)):
        return True
    return any(match[1].startswith(number) for match in pattern(_RESOLUTION).finditer(text))


def capability_of(name: str) -> str | None:
    """A card's compute capability, if it is in our table."""
    gpus = data.gpus()
    base = name.removesuffix(" Super").removesuffix(" Ti").removesuffix("D")
    return gpus.named.get(name) or gpus.geforce.get(base)
