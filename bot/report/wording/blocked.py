"""Whether a failure that shows no error cannot be diagnosed without it.

Many such reports need no more: they put the error in their own words, bring its cause, or turn out to have none.
"""

from collections.abc import Iterator

from bot.patterns import contains, split
from bot.report import prose
from bot.report.parts import Parts
from bot.report.wording.category import IssueProse
from bot.report.wording.weights import Features, features_of, load_weights

WEIGHTS = "reading/asks.toml"
_FEW_WORDS = 4
_QUOTATION = rf"{prose.QUOTES_AN_ERROR}[^，。,\n]{{0,6}}[A-Za-z]"
_LINE_NUMBER = r"\d ?行|\bline \d|#L\d"


def is_blocked(parts: Parts) -> bool:
    # The error is there as text, though no one has opened the file.
    if parts.body.links_to_log and not parts.attachment.lines:
        return False
    told = IssueProse(parts)
    return _says_only_that_it_fails(told) or load_weights(WEIGHTS).holds(ask_features(told))


def _says_only_that_it_fails(told: IssueProse) -> bool:
    """So few words hold neither the error nor its cause, and give the weights nothing to go by."""
    return _length(f"{told.title} {told.body}") <= _FEW_WORDS


def ask_features(told: IssueProse) -> Features:
    return features_of(told.text, [*_layout(told), *_sizes(told)])


def _layout(told: IssueProse) -> Iterator[str]:
    body = told.parts.body
    text = told.text
    shown = [line for line in body.lines if line.text or line.stands_for == "attachment"]
    traits = {
        "ends in a picture": bool(shown) and not shown[-1].text,
        "points at picture": told.points_at_error,
        "failure in title": prose.tells_of_failure(told.title),
        "failure in body": prose.tells_of_failure(told.body),
        "title asks how": told.title_asks,
        "body asks how": prose.asks_how(told.body),
        "plea": prose.is_plea(text),
        "wish": prose.is_wish(text),
        "fix": told.tells_of_fix,
        "symptom": told.tells_of_symptom,
        "identifier in title": contains(r"\w_\w", told.title),
        "English run in title": told.parts.language == "zh" and contains(prose.ENGLISH_RUN, told.title),
        "quotation in title": contains(_QUOTATION, told.title),
        "quotation in body": contains(_QUOTATION, told.body),
        "line number": contains(_LINE_NUMBER, told.body),
    }
    return (name for name, holds in traits.items() if holds)


def _sizes(told: IssueProse) -> Iterator[str]:
    """How much is said, and where. What follows the word "error", or the picture, is often the error or its cause."""
    lines = told.parts.body.lines
    pictures = [position for position, line in enumerate(lines) if line.stands_for == "attachment"]
    below_pictures = lines[pictures[-1] :] if pictures else []
    yield from _over("pictures", len(told.parts.body.images), (0, 1, 2))
    yield from _over("Chinese", prose.count_han(told.title + told.body), (10, 20, 40, 70, 120))
    yield from _over("title", _length(told.title), (6, 10, 15, 20, 28))
    yield from _over("body", _length(told.body), (0, 15, 30, 60, 100, 160))
    yield from _over("title after failure", _length_after_failure(told.title), (0, 3, 8))
    yield from _over("body after failure", _length_after_failure(told.body), (3, 8, 16, 30))
    yield from _over("below pictures", _length(" ".join(line.words for line in below_pictures)), (0, 15, 40))
    yield from _over("log lines", sum(line.role == "log" for line in lines), (0, 2))
    yield from _over("code lines", sum(line.role == "code" for line in lines), (0, 3, 10))


def _over(name: str, size: int, steps: tuple[int, ...]) -> list[str]:
    return [f"{name} > {step}" for step in steps if size > step]


def _length(text: str) -> int:
    """In words and Chinese characters."""
    return len(text.encode("ascii", "ignore").split()) + prose.count_han(text)


def _length_after_failure(text: str) -> int:
    """The most that a line says after its words for a failure."""
    return max((_length(rest.partition("\n")[0]) for rest in split(prose.FAILURE, text)[1:]), default=0)
