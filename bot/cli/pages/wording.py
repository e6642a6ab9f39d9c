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
    """Each count's share of their sum. The running total is what is rounded, so the shares add up to 100%."""
    total = sum(counts.values())
    shares, counted, given = {}, 0, 0
    for key, count in counts.items():
        counted += count
        percent = round(100 * counted / (total or 1)) - given
        given += percent
        shares[key] = f"{percent}%"
        # 0% and 100% are said only where they are exact.
        if 0 < count < total:
            shares[key] = {0: "<1%", 100: ">99%"}.get(percent, shares[key])
    return shares
