"""Writes the inbox as a short table, as JSON or as a page."""

from functools import partial
from pathlib import Path

import click
from pydantic_core import to_json

from bot.cli.inbox.source import Inbox
from bot.cli.pages.wording import Words
from bot.cli.terminal import shown
from bot.history.inbox.items import SECTIONS, Item, Section
from bot.history.inbox.wording import InboxLanguage, say, why

# Of each section. Every rising problem fits.
_ROWS = 5
_NUMBERS = 6
_LONGEST_SUBJECT = 120

# Each item with its repository.
Sections = dict[Section, list[tuple[str, Item]]]


def show_inbox(inbox: Inbox, language: InboxLanguage, *, html: Path | None, as_json: bool) -> None:
    words = Words("inbox", language)
    sections: Sections = {section: [] for section in SECTIONS}
    for repository, items in inbox.items.items():
        for item in items:
            sections[item.section].append((repository, item))
    # First, since the reader of the rest may be a `head` that has gone.
    if html:
        _write_page(html, inbox, sections, language, words)
    for problem in inbox.problems:
        click.echo(shown(f"{inbox.name}: {problem}"), err=True)
    if as_json:
        lines = (_public(*row, language, inbox.argument) for rows in sections.values() for row in rows)
        click.echo(b"".join(to_json(line, ensure_ascii=True) + b"\n" for line in lines), nl=False)
    else:
        _print_table(inbox, sections, language, words)
    if html:
        click.echo(words.say("written", path=shown(str(html))), err=as_json)


def _public(repository: str, item: Item, language: InboxLanguage, source: str) -> dict[str, object]:
    """The JSON that programs read."""
    return {
        "section": item.section,
        "issues": item.issues,
        "why": why(item, language, source=source),
        "repository": repository or None,
        "title": item.threads[0].title,
        "error": item.error,
        "since": item.since,
        "place": item.place,
        "versions": dict(item.versions),
        "fix_url": item.fix and item.fix.url,
    }


def _print_table(inbox: Inbox, sections: Sections, language: InboxLanguage, words: Words) -> None:
    # Imported here so that --json loads none of it.
    from rich.table import Table
    from rich.text import Text

    from bot.cli.console import plain_console

    console = plain_console()
    console.print(words.say("heading", name=shown(inbox.name), day=inbox.day), style="bold")
    if not any(sections.values()):
        console.print(words.say("empty"))
    for section, rows in sections.items():
        if not rows:
            continue
        console.print(f"\n{say(section, language)} ({len(rows):,})", style="bold")
        table = Table(box=None, show_header=False)
        table.add_column(width=13, overflow="fold")
        table.add_column(overflow="fold")
        for repository, item in rows[:_ROWS]:
            numbers = [f"#{number}" for number in item.issues[:_NUMBERS]] + ["…"] * (len(item.issues) > _NUMBERS)
            subject = Text(shown(item.subject) or words.say("no_title"))
            subject.truncate(_LONGEST_SUBJECT, overflow="ellipsis")
            subject.append(f"\n{shown(why(item, language, source=inbox.argument))}", style="dim")
            table.add_row(" ".join([shown(repository), *numbers] if len(inbox.items) > 1 else numbers), subject)
        if len(rows) > _ROWS:
            table.add_row("", words.count("and_more", len(rows) - _ROWS))
        console.print(table)


def _write_page(path: Path, inbox: Inbox, sections: Sections, language: InboxLanguage, words: Words) -> None:
    # Imported here so that the table alone loads no template engine.
    from markupsafe import Markup

    from bot.cli.pages.templating import page_templates, write_page

    page = page_templates(words).get_template("inbox.html")
    # The sentences are our own, and all else in them is quoted.
    quote = Markup("<code>{}</code>").format
    explain = partial(why, language=language, quote=lambda text: str(quote(shown(text))), source=inbox.argument)
    write_page(path, page.generate(inbox=inbox, rows_of=sections, why=explain, heading=partial(say, language=language)))
