"""`paddle-triage stats`: how the bot's answers were received, from the database alone."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from rich import box
from rich.table import Table

from bot.cli.options import UsageError, repository_option
from bot.cli.replay.summary import plain_console
from bot.cli.stats.page import TEMPLATES, stats_page
from bot.cli.stored import database_url, history_named, opened_store
from bot.cli.terminal import shown
from bot.cli.words import Words
from bot.report.model import Language
from bot.server.feedback.figures import RuleCounts, rule_counts

_COUNTS = ("answers", "helped", "not_helped", "wrong")


@click.command("stats")
@repository_option("Only this repository.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each rule.")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a page here.")
@click.option("--lang", "language", type=click.Choice(["zh", "en", "both"]), default="en", help="Default: en.")
def command(repository: str | None, as_json: bool, html: Path | None, language: Language) -> None:
    """Show how often each rule answered, helped, did not help, or was called wrong.

    It reads the server's database (DATABASE_URL), also while the server runs, and uses no network.
    `paddle-triage index OWNER/REPO` rebuilds the figures from GitHub.
    """
    url, words = database_url(), Words(TEMPLATES, language)
    if html and str(html.resolve()) == url.database:
        raise UsageError(f"{html}: the page would overwrite the database")
    with opened_store(url, create=False) as store:
        history = history_named(store, repository) if repository else None
        with store.engine.connect() as connection:
            rules = rule_counts(connection, history)
            if html:
                write_page(html, stats_page(connection, history, language))
    if as_json:
        for rule in rules:
            click.echo(json.dumps(asdict(rule) | {"muted": bool(rule.muted_in)}))
    else:
        _print_table(rules, words)
    if html:
        plain_console(stderr=as_json).print(words.say("written", path=shown(str(html))), soft_wrap=True)


def write_page(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def _print_table(rules: list[RuleCounts], words: Words) -> None:
    console = plain_console()
    if not rules:
        console.print(words.say("no_answers"))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(words.say("rule"), overflow="fold")
    for name in _COUNTS:
        table.add_column(words.say(name), justify="right")
    for rule in rules:
        table.add_row(shown(rule.rule), *(f"{getattr(rule, name):,}" for name in _COUNTS))
    console.print(table)
    for rule in rules:
        if rule.muted_in:
            why = words.say("muted_why", rule=shown(rule.rule), repositories=", ".join(rule.muted_in))
            console.print(f"\n{why}", soft_wrap=True)
