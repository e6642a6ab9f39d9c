"""The words of a command's output and page, in Chinese, English or both."""

from pathlib import Path

import rtoml

from bot.report.model import Language


class Words:
    """The phrases of a folder's words.toml, by key."""

    def __init__(self, folder: Path, language: Language) -> None:
        self.languages = ("zh", "en") if language == "both" else (language,)
        self._phrases = rtoml.load(folder / "words.toml")

    def say(self, key: str, **values: object) -> str:
        return " / ".join(self._phrases[key][language].format(**values) for language in self.languages)

    def count(self, key: str, count: int) -> str:
        """Such as "1 issue" or "1,200 issues". The phrase marks its plural's ending as {s}."""
        return self.say(key, count=f"{count:,}", s="" if count == 1 else "s")
