"""Reads the figures, and writes them to the terminal, as JSON or as a page."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from bot.cli.console import plain_console
from bot.cli.options import UsageError, history_or_warn, store_or_exit
from bot.cli.pages.wording import Words
from bot.cli.stats.table import print_table
from bot.cli.terminal import shown
from bot.history.index.store import IndexedRepository
from bot.report.model import Language
from bot.server.feedback.figures import rule_counts


def show_stats(repository: str | None, *, as_json: bool, html: Path | None, language: Language) -> None:
    words = Words("stats", language)
    with store_or_exit(create=False) as store:
        if html and str(html.resolve()) == store.engine.url.database:
            raise UsageError(f"{html}: the page would overwrite the database")
        history = None
        if repository:
            # An unknown repository has empty figures, and not those of all the others.
            history = history_or_warn(store, repository) or IndexedRepository(id="", name=repository)
        with store.engine.connect() as connection:
            rules = rule_counts(connection, history)
            if html:
                # Imported here so that the table alone loads no template engine.
                from bot.cli.stats.page import write_stats_page

                write_stats_page(html, connection, history, language)
    if as_json:
        for rule in rules:
            click.echo(json.dumps(asdict(rule) | {"muted": bool(rule.muted_in)}))
    else:
        print_table(rules, words)
    if html:
        plain_console(stderr=as_json).print(words.say("written", path=shown(str(html))), soft_wrap=True)
