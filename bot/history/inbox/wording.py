"""The inbox's sentences, for the terminal, the page and GitHub alike."""

import shlex
from collections.abc import Callable
from functools import cache
from typing import Literal

import rtoml

from bot.base import RESPONSES
from bot.history.inbox.items import Item, people_in

InboxLanguage = Literal["zh", "en"]


def say(key: str, language: InboxLanguage, **values: object) -> str:
    return _phrases()[key][language].format(**values)


def why(item: Item, language: InboxLanguage, quote: Callable[[str], str] = str, source: str = "OWNER/REPO") -> str:
    """Commands and reporters' words go through `quote`. `source` is where `rules new` would find the issue."""
    if item.section.startswith("waiting"):
        return say(item.reason, language) + (say("waiting", language, since=item.since) if item.since else "")
    sentence = say(
        item.reason,
        language,
        count=len(item.threads),
        people=people_in(item.threads),
        since=item.since,
        settled_by=item.settled_by and item.settled_by.number,
        save=quote("/diagnose save"),
        draft=quote(shlex.join(["paddle-triage", "rules", "new", source, "--issue", str(item.threads[-1].number)])),
    )
    if item.place:
        sentence += say("place", language, place=quote(item.place))
    if item.versions:
        sentence += say("versions", language, versions=", ".join(quote(" ".join(pair)) for pair in item.versions))
    return sentence


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return rtoml.load(RESPONSES / "inbox.toml")
