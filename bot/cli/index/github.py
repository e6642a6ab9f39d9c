"""Indexes a repository from GitHub in one run, for the `index` command and the Action."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import click

from bot.cli.console import ShowProgress, progress_bar
from bot.cli.options import UsageError, catalog_or_exit, store_or_exit
from bot.cli.retrying import Retrying
from bot.cli.terminal import counted, shown, tell
from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized
from bot.github.graphql.client import NoGraphQL
from bot.github.settings import SettingsError, load_settings
from bot.history.docs.store import DocsStore
from bot.history.index.store import HistoryStore
from bot.history.index.thread_store import ThreadStore
from bot.server.feedback.polling import poll_reactions
from bot.server.feedback.store import AnswerStore
from bot.server.sync.docs import sync_docs
from bot.server.sync.sync import Sync, follow_config, open_related_sync, open_sync
from bot.triage.update import Triage

_RESUME = "What was read is kept, and the same command goes on from there."


def index_repository(name: str, longest_pause: float, *, with_docs: bool) -> None:
    """The `index` command for OWNER/REPO."""
    try:
        settings = load_settings()
    except SettingsError as error:
        advice = f"Without credentials, index an export: paddle-triage index FILE --repo {name}"
        raise UsageError(f"{error}\n{advice}") from None
    with (
        closing(Triage(settings, catalog_or_exit(settings.triage_responses))) as triage,
        store_or_exit(create=True) as store,
        explained(name),
        progress_bar("Indexing") as show_progress,
    ):
        retrying = Retrying(longest_pause, tell)
        sync = next(sync_to_the_end(triage, store, name, retrying, show_progress, with_docs=with_docs))
        lines = summary(store, sync, with_docs=with_docs)
    click.echo("\n".join(lines))
    tell(f"It cost {counted(sync.points, 'point')} of GitHub's hourly GraphQL limit.")
    sys.exit(1 if sync.failed else 0)


def sync_to_the_end(
    triage: Triage,
    store: HistoryStore,
    name: str,
    retrying: Retrying,
    show_progress: ShowProgress,
    *,
    with_docs: bool = True,
) -> Iterator[Sync]:
    """Sync the repository with its feedback and docs, and then each related one. Yields each sync that is done."""

    def finish(sync: Sync) -> None:
        for step in sync.run():
            retrying.renew()
            show_progress(counted(step.done, step.kind), step.done / step.total if step.total else None)

    def poll(sync: Sync) -> None:
        for done in poll_reactions(api, AnswerStore(store.engine), sync.history):
            show_progress(f"reactions on {counted(done, 'answer')}", None)

    def read_docs() -> None:
        for done in sync_docs(triage, store, repository, retrying.tell):
            retrying.renew()
            show_progress(f"{counted(done, 'file')} of docs", None)

    repository = retrying.run(partial(triage.github.repository, name))
    login = retrying.run(triage.github.login)
    api = triage.github.api(repository)
    sync = retrying.run(partial(open_sync, api, store, repository, login))
    if sync is None:
        raise Permanent(f"{name} was not found", 404)
    retrying.run(partial(finish, sync))
    retrying.run(partial(poll, sync))
    related_names = retrying.run(partial(follow_config, triage, store, repository))
    if with_docs:
        retrying.run(read_docs)
    yield sync
    for related in related_names:
        if sync := retrying.run(partial(open_related_sync, api, store, related, login)):
            retrying.run(partial(finish, sync))
            yield sync
        else:
            retrying.tell(f"{related}: not indexed, because it is not a public repository.")


def summary(store: HistoryStore, sync: Sync, *, with_docs: bool = True) -> list[str]:
    threads = ThreadStore(store.engine, sync.history)
    held = " and ".join(counted(threads.count(kind), kind) for kind in ("issue", "discussion"))
    lines = [f"{sync.history.name}: {held} in the index; {sync.changed:,} new or changed, {sync.removed:,} removed."]
    if with_docs and (pages := DocsStore(store.engine, sync.history).count()):
        lines.append(f"{sync.history.name}: {counted(pages, 'page')} of docs in the index.")
    lines += [f"These credentials may not read its {kind}s." for kind in sorted(sync.forbidden)]
    if sync.failed:
        lines.append(sync.describe_failed())
    return lines


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure of GitHub's into a message that says what to do."""
    try:
        yield
    except GitHubError as error:
        raise click.ClickException(shown(_explanation(name, error))) from None


def _explanation(name: str, error: GitHubError) -> str:
    match error:
        case RetryLater():
            return f"GitHub's rate limit is spent for {error.seconds / 60:.0f} min. {_RESUME} --wait sits a limit out."
        case Unauthorized():
            return "GitHub refused the credentials: renew GITHUB_TOKEN, or the App's key."
        case NoGraphQL():
            return f"{error}. Index an export instead: paddle-triage index FILE --repo {name}"
        case Permanent(status=404):
            return f"{name} was not found. A token must be able to read it, and an App must be installed on it."
        case Permanent():
            return str(error)
    return f"{error}. {_RESUME}"
