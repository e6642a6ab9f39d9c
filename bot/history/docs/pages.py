"""Cut a page of the docs into sections."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from bot.diagnosis.escaping import mask
from bot.diagnosis.section import Section
from bot.history.docs.headings import Heading, markdown_headings, rst_headings
from bot.patterns import any_of, contains, pattern, replace_all, search, split
from bot.report.model import Language

# A longer section is indexed in pieces, so that it is found for words that stand together.
_LONGEST_PIECE = 1000
_LONGEST_HEADING = 200
_FRONT_MATTER = r"(?s)^---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)"
_FAQ = r"(?i)faq|q&a|常见问题"
# None reads on past another opening of its own kind, or a page of unclosed ones would take quadratic time.
_MARKUP = any_of(
    [
        r"<!--(?:[^<]|<[^!])*?-->",
        r"</?(?:a|b|br|center|details|div|font|h\d|img|p|span|strong|sub|summary|sup|t(?:able|body|head|[dhr]))\b[^<>]*>",
        r"!\[[^\[\]\n]*\]\([^)\[\n]*\)",
        # An entry of a table of contents.
        r"(?m:^[ \t]*(?:[-*+]|[\d.]+)?[ \t]*\[[^\[\]\n]*\]\(#[^)\[\n]*\)[ \t]*$)",
        # The links between a page and its translation.
        r"(?m:^[ (]*(?:\[?(?:English|(?:简体)?中文)\]?(?:\([^)\[\n]*\))?[ |)]*){2,}$)",
        # Directives whose content is elsewhere.
        r"(?m:^\.\. (?:auto\w+|toctree|image|include)::.*(?:\n+[ \t]+.*)*)",
        r"```\w*|\*\*|&nbsp;|[-=:~^| ]{4,}\n",
    ]
)
_LINK = r"\[([^\[\]\n]*)\]\([^)\[\n]*\)"


def sections_of(path: str, text: str, root: str) -> list[Section]:
    """The sections that have any text. `root` is the address that paths are added to, such as `.../blob/COMMIT`."""
    lines = _lines(text)
    find = rst_headings if path.lower().endswith(".rst") else markdown_headings
    headings = [Heading(0, 0, 0, PurePosixPath(path).name), *find(lines, is_faq=contains(_FAQ, path))]
    ends = [heading.start for heading in headings[1:]] + [len(lines)]
    texts = [_plain("\n".join(lines[heading.end : end])) for heading, end in zip(headings, ends, strict=True)]
    language = _language("".join(texts))
    sections = []
    for heading, (*parents, own), body in zip(headings, _trails(headings), texts, strict=True):
        url = f"{root}/{quote(path)}{_place(heading)}"
        whole = Section(path=path, heading=own, parents=tuple(parents), url=url, language=language, text=body)
        sections += [whole.model_copy(update={"text": piece}) for piece in _pieces(body)]
    return sections


def _lines(text: str) -> list[str]:
    """Front matter leaves empty lines, so that the others keep their numbers."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if match := search(_FRONT_MATTER, text):
        text = "\n" * match[0].count("\n") + text[len(match[0]) :]
    return text.split("\n")


def _trails(headings: Sequence[Heading]) -> Iterator[list[str]]:
    """Each heading, after those that it stands under. The first stands for the top of the file."""
    yield [headings[0].text]
    trail: list[tuple[int, str]] = []
    for heading in headings[1:]:
        text = " ".join(mask(heading.text).split())[:_LONGEST_HEADING] or headings[0].text
        trail = [*(above for above in trail if above[0] < heading.level), (heading.level, text)]
        yield [text for _, text in trail]


def _place(heading: Heading) -> str:
    # An anchor would spell out a secret in its heading.
    if heading.anchor and mask(heading.text) == heading.text:
        return f"#{quote(heading.anchor)}"
    return f"?plain=1#L{heading.start + 1}" if heading.start else ""


def _plain(text: str) -> str:
    text = replace_all(_MARKUP, mask(text) + "\n", " ")
    return pattern(_LINK).sub(lambda link: link[1], text) if "](" in text else text


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for line in filter(None, (" ".join(line.split()) for line in text.split("\n"))):
        for start in range(0, len(line), _LONGEST_PIECE):
            part = line[start : start + _LONGEST_PIECE]
            if len(piece) + len(part) > _LONGEST_PIECE and piece:
                yield piece.rstrip()
                piece = ""
            piece += part + "\n"
    if piece:
        yield piece.rstrip()


def _language(text: str) -> Language:
    """A Chinese page is mostly code and names, and an English one may quote some Chinese."""
    text = text[:20_000]
    han = len(text) - len("".join(split(r"\p{Han}+", text)))
    english = len(split(r"(?i)\b(?:the|is|to|of|and|you)\b", text)) - 1
    return "zh" if han > 5 * english else "en"
