"""The inbox as Markdown that mentions no one, and leaves no note on the issues that it lists."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.escaping import inert_code, redirect_link
from bot.history.inbox.facts import ThreadFacts
from bot.history.inbox.items import SECTIONS, Item
from bot.history.inbox.wording import InboxLanguage, say, why

# GitHub takes 65,536 characters, and the marker needs some of them.
_MOST_BYTES = 56_000
_ITEMS_A_SECTION = 10
_THREADS_AN_ITEM = 8


def inbox_text(items: Sequence[Item], repository: str, languages: Sequence[InboxLanguage]) -> str:
    """The first items of each section, as many as fit a comment."""
    for most in range(_ITEMS_A_SECTION, 0, -1):
        text = "\n\n---\n\n".join("\n\n".join(_paragraphs(items, repository, each, most)) for each in languages)
        if len(text.encode()) <= _MOST_BYTES:
            break
    return text


def rising_text(item: Item, repository: str, languages: Sequence[InboxLanguage]) -> str:
    return "\n\n".join(f"**{say('new-rising', each)}**\n\n{_line(item, repository, each)}" for each in languages)


def _paragraphs(items: Sequence[Item], repository: str, language: InboxLanguage, most: int) -> Iterator[str]:
    yield f"## {say('comment-heading', language)}"
    if not items:
        yield say("comment-empty", language)
    for section in SECTIONS:
        if found := [item for item in items if item.section == section]:
            yield f"### {say(section, language)} ({len(found):,})"
            yield "\n".join(_line(item, repository, language) for item in found[:most])
    yield f"<sub>{say('comment-footer', language, command=inert_code(f'paddle-triage inbox {repository}'))}</sub>"


def _line(item: Item, repository: str, language: InboxLanguage) -> str:
    links = [_link(thread) for thread in item.threads[-_THREADS_AN_ITEM:]]
    if len(item.threads) > _THREADS_AN_ITEM:
        links.insert(0, "…")
    settled_by = f" → {_link(item.settled_by)}" if item.settled_by else ""
    reason = why(item, language, lambda text: inert_code(text, 250), repository)
    return f"- {', '.join(links)}{settled_by} {inert_code(item.subject)}  \n  {reason}"


def _link(thread: ThreadFacts) -> str:
    return f"[{thread.number}]({redirect_link(thread.url)})" if thread.url else str(thread.number)
