"""What a command says on its page and on the terminal, in Chinese, English or both."""

from collections.abc import Mapping
from pathlib import Path

import rtoml

from bot.report.model import Language

_FOLDER = Path(__file__).with_name("words")


class Words:
    """The phrases of one command, and those that all share, by key."""

    def __init__(self, command: str, language: Language) -> None:
        self.languages = ("zh", "en") if language == "both" else (language,)
        self._phrases = rtoml.load(_FOLDER / "common.toml") | rtoml.load(_FOLDER / f"{command}.toml")

    def each(self, key: str, **values: object) -> dict[str, str]:
        """The phrase by language."""
        return {language: self._phrases[key][language].format(**values) for language in self.languages}

    def say(self, key: str, **values: object) -> str:
        return " / ".join(self.each(key, **values).values())

    def count(self, key: str, count: int) -> str:
        """Such as "1 issue" or "1,200 issues". The phrase marks its plural's ending as {s}."""
        return self.say(key, count=f"{count:,}", s="" if count == 1 else "s")


def percentages(counts: Mapping[str, int]) -> dict[str, str]:
    """Each count's share of their sum, such as "13%". The shares add up."""
    total = sum(counts.values())
    return {key: percent_text(percent, counts[key], total) for key, percent in whole_percents(counts).items()}


def whole_percents(counts: Mapping[str, int]) -> dict[str, int]:
    """Each share rounded down, and then those with the largest remainders rounded up until they make 100."""
    total = sum(counts.values())
    if not total:
        return dict.fromkeys(counts, 0)
    percents = {key: 100 * count // total for key, count in counts.items()}
    by_remainder = sorted(counts, key=lambda key: 100 * counts[key] % total, reverse=True)
    for key in by_remainder[: 100 - sum(percents.values())]:
        percents[key] += 1
    return percents


def percent_text(percent: int, count: int, total: int) -> str:
    """Says 0% and 100% only where they are exact."""
    if percent == 0 and count > 0:
        return "<1%"
    if percent == 100 and count < total:
        return ">99%"
    return f"{percent}%"
