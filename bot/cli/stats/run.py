"""Reads the figures, and writes them to the terminal, as JSON or as a page."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from rich import box
from rich.table import Table

from bot.cli.console import plain_console
from bot.cli.options import UsageError, history_or_warn, store_or_exit
from bot.cli.pages.wording import Words
from bot.cli.stats.page import COLUMNS, cells, write_stats_page
from bot.cli.terminal import shown
from bot.history.store import IndexedRepository
from bot.report.model import Language
from bot.server.feedback.figures import RuleCounts, rule_counts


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
                write_stats_page(html, connection, history, language)
    if as_json:
        for rule in rules:
            click.echo(json.dumps(asdict(rule) | {"muted": bool(rule.muted_in)}))
    else:
        _print_table(rules, words)
    if html:
        plain_console(stderr=as_json).print(words.say("written", path=shown(str(html))), soft_wrap=True)


def _print_table(rules: list[RuleCounts], words: Words) -> None:
    console = plain_console()
    if not rules:
        console.print(words.say("no_answers"))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(words.say("by_rule"), overflow="fold")
    for name in COLUMNS:
        table.add_column("\n".join(words.each(name).values()), justify="right")
    for rule in rules:
        table.add_row(shown(rule.rule), *cells(rule))
    console.print(table)
    for rule in rules:
        if rule.muted_in:
            why = words.say("muted_why", rule=shown(rule.rule), repositories=", ".join(rule.muted_in))
            console.print(f"\n{why}", soft_wrap=True)
