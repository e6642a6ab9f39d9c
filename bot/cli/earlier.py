"""One repository's stored index, as `diagnose --repo` searches it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click

from bot.cli.inputs.text import IssueText
from bot.cli.stored import database_url, history_named, is_absent, opened_store
from bot.diagnosis.related import RelatedThread
from bot.history.entries import query_of
from bot.history.index import SearchIndex
from bot.history.thread_store import ThreadStore
from bot.report.model import Report
from bot.server.storage.database import describe

FindRelated = Callable[[IssueText, Report], tuple[RelatedThread, ...]]


@contextmanager
def earlier_threads(repository: str) -> Iterator[FindRelated]:
    """Load the index, and give a function that searches it. With no index, the rules still answer."""
    url = database_url()
    if is_absent(url):
        click.echo(f"There is no {describe(url)}, so no index. Run `paddle-triage index {repository}`.", err=True)
        yield lambda issue, report: ()
        return
    with opened_store(url, create=False) as store, closing(SearchIndex(store)) as library:
        history = history_named(store, repository)
        for done in ThreadStore(store.engine, history).rebuild_outdated():
            click.echo(f"Rebuilt {done:,} entries that another release made.", err=True)
        library.refresh([repository])

        def find(issue: IssueText, report: Report) -> tuple[RelatedThread, ...]:
            # Where the file tells who wrote it and when, the search is the one that the bot would have made.
            known = issue.thread.model_dump(include={"number", "author", "created_at"}) if issue.thread else {}
            return library.find(query_of(issue.title, report, repository=repository, **known))

        yield find
