"""Mends what OCR typically does to a line of a log: look-alike characters, wide punctuation and lost spaces."""

from importlib.resources import files

from bot.patterns import Match, contains, pattern

# Names and common words of Paddle's, CUDA's and pip's messages. A word only ever becomes one that looks the same.
_WORDS = frozenset((files("bot.attachments.ocr") / "words.txt").read_text("ascii").split())
_LOOK_ALIKES = str.maketrans("1I0OCSVWXZKPU", "lloocsvwxzkpu")
_WITH_CAPITAL_I = {word.title() for word in _WORDS if word.startswith("i")}
_BY_SHAPE = {word.translate(_LOOK_ALIKES): word for word in sorted(_WORDS | _WITH_CAPITAL_I)}
_AS_DIGITS = str.maketrans("lIOo", "1100")

_NARROW = str.maketrans("，。：；！？（）、“”‘’", ",.:;!?(),\"\"''")
_DUNDER = r"\b_+(init|call|impl|next|iter|getitem|setitem|getattr|enter|exit|main|name)_+\b"
_REPAIRS = [
    # A number with a letter in it: python3.1l, cublas64_1l.dll, vl1.8, 2O48.
    (r"(\d[._]?\d*)[lI]([^A-Za-z]|$)", "1"),
    (r"(\d\.|\b(?:v|cu|cp|sm_)|float|int|\b[fb][pf])[lI](\d)", "1"),
    (r"([=\s(])l(e-\d)", "1"),
    (r"(\d\.?)[Oo]([\d.]\d)", "0"),
    # A name with a zero in it: AllReduce0p.
    (r"([A-Z][A-Za-z]+|::|\bPP-)0([a-z][a-z]|p\b|CR)", "O"),
    # The spaces that a traceback's grammar asks for.
    (r"^(\s*File)_?(\")", " "),
    (r"(\",)(line)", " "),
    (r"(\", line)(\d)", " "),
    (r"(, line \d+,)(in)", " "),
    (r"(, line \d+, in)([^\s])", " "),
    (r"^([\w.]+(?:Error|Exception|NotMet):)([^\s:])", " "),
    (r"([\].])(\(at )", " "),
    # The spaces after Paddle's error code, a quoted name, and a C++ member's name.
    (r"(Error: \([A-Z][A-Za-z]+\))([A-Za-z])", " "),
    (r"( '[\w.]+')([a-z]{2}|\()", " "),
    (r"([a-z]_)(should |must )", " "),
    # A C++ frame's number stands alone and is often not found. Without one, the frame may be taken for an error.
    (r"^() *((?:void |std::string )?(?:paddle|phi|egr|common)::[\w:]+[(<])", "0 "),
    # A period that is read as a raised dot.
    (r"(\w)·(\w)", "."),
]


def mend(line: str) -> str:
    """`line` as it was most likely printed."""
    # Full-width punctuation belongs beside Chinese only.
    line = pattern(r"\p{Han}*[，。：；！？（）、“”‘’]+\p{Han}*").sub(_narrowed, line)
    line = pattern(r"[A-Za-z0-9]{3,}").sub(_known_word, line)
    line = pattern(_DUNDER).sub(lambda match: f"__{match[1]}__", line)
    # glog's level and date.
    line = pattern(r"^([IWEF1l])([\dlIOo]{4})( \d\d:\d\d:)").sub(_glog_prefix, line)
    for source, between in _REPAIRS:
        line = _put_between(source, between, line)
    return line


def are_two_words(above: str, below: str) -> bool:
    """Whether the end of one row and the start of the next are whole words, which make none when joined."""
    end = pattern(r"(?:^|[ _])([A-Za-z][a-z]*)$").search(above)
    start = pattern(r"[A-Za-z][a-z]+|[A-Z]+|a\b").match(below)
    if not start or start[0].lower() not in _WORDS:
        return False
    if not end:
        return above.endswith((")", ",")) or _ends_in_acronym(above, below)
    if end[1].istitle() and start[0][0].isupper():  # Data|Loader is one name.
        return False
    return end[1].lower() in _WORDS and (end[1] + start[0]).lower() not in _WORDS


def _ends_in_acronym(above: str, below: str) -> bool:
    return below[0].islower() and contains(r" [A-Z]{2,}$", above)


def _put_between(source: str, between: str, line: str) -> str:
    return pattern(source).sub(lambda match: match[1] + between + match[2], line)


def _glog_prefix(match: Match) -> str:
    return ("I" if match[1] in "1l" else match[1]) + match[2].translate(_AS_DIGITS) + match[3]


def _narrowed(match: Match) -> str:
    narrow = match[0].translate(_NARROW)
    return narrow if narrow.isascii() else match[0]


def _known_word(match: Match) -> str:
    word = match[0]
    is_number = word[0].isdigit() and 2 * sum(map(str.isalpha, word)) < len(word)
    if is_number or word in _WORDS:
        return word
    shape = word.translate(_LOOK_ALIKES)
    known = _BY_SHAPE.get(shape) or _BY_SHAPE.get(shape[0].lower() + shape[1:])
    if known is None:
        return word
    # Any word may be written in capitals, or start a sentence.
    if known.lower() == word.lower() and word in (word.lower(), word.upper(), word.title()):
        return word
    return word[0] + known[1:] if word[0].lower() == known[0] else known
