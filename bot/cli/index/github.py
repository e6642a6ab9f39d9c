"""Indexes a repository from GitHub in one run, for the `index` command and the Action."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import click

from bot.cli.patience import Retrying
from bot.cli.terminal import counted, shown
from bot.github.client import Api
from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized
from bot.github.graphql.client import NoGraphQL
from bot.history.store import HistoryStore
from bot.history.thread_store import ThreadStore
from bot.server.feedback.polling import poll_reactions
from bot.server.feedback.store import AnswerStore
from bot.server.sync.indexer import Indexer
from bot.server.sync.sync import Sync
from bot.triage.update import Triage

_RESUME = "What was read is kept, and the same command goes on from there."


@dataclass(frozen=True)
class GitHubRun:
    """Syncs to the end, and waits out faults for as long as it makes progress."""

    triage: Triage
    store: HistoryStore
    patience: Retrying
    show_progress: Callable[[str, float | None], None] = lambda text, done: None

    def index(self, name: str, *, with_related: bool = False) -> str:
        """Bring the repository's threads and feedback up to date. Returns a summary."""
        repository = self.patience.run(partial(self.triage.github.repository, name))
        api = self.triage.github.api(repository)
        indexer = Indexer(self.triage.github, self.store)
        sync = self.patience.run(partial(indexer.open, api, repository.name))
        if sync is None:
            raise Permanent(f"{name} was not found", 404)
        self._finish(sync)
        self.patience.run(partial(self._poll, api, sync))
        config = self.patience.run(partial(self.triage.policy, repository)).config
        self.store.set_enabled_rules(sync.history, config.enabled_rules)
        lines = [self._summary(sync)]
        for related in config.related_repositories if with_related and config.related else ():
            if sync := self.patience.run(partial(indexer.open_related, api, related)):
                self._finish(sync)
                lines.append(self._summary(sync))
            else:
                lines.append(f"{related}: not indexed, because it is not a public repository.")
        return "\n".join(lines)

    def _finish(self, sync: Sync) -> None:
        def attempt() -> None:
            for step in sync.run():
                self.patience.renew()
                self.show_progress(f"{step.done:,} {step.what}", step.done / step.total if step.total else None)

        self.patience.run(attempt)

    def _poll(self, api: Api, sync: Sync) -> None:
        for done in poll_reactions(api, AnswerStore(self.store.engine), sync.history):
            self.show_progress(f"reactions on {counted(done, 'answer')}", None)

    def _summary(self, sync: Sync) -> str:
        threads = ThreadStore(self.store.engine, sync.history)
        held = " and ".join(counted(threads.count(kind), kind) for kind in ("issue", "discussion"))
        lines = [
            f"{sync.history.name}: {held} in the index; {sync.changed:,} new or changed, {sync.removed:,} removed."
        ]
        lines += [f"These credentials may not read its {kind}s." for kind in sorted(sync.forbidden)]
        return "\n".join(lines)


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
