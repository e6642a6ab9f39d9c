"""Indexes an export, with no network."""

from collections.abc import Callable, Iterator
from itertools import chain

from bot.cli.inputs.export import Problem
from bot.cli.options import UsageError, store_or_exit
from bot.cli.replay.source import Export
from bot.cli.terminal import counted, shown
from bot.history.index.batches import batches
from bot.history.index.thread_store import BATCH, StoredThread, ThreadStore
from bot.history.threads import PastThread


class _Threads:
    """An export's threads as those of one repository, and what there is to say about the rest."""

    def __init__(self, export: Export, repository: str) -> None:
        self._export = export
        self._repository = repository
        self.count = 0
        self.problems: list[Problem] = []
        self.other_repositories: set[str] = set()
        self.has_comments = False

    def __iter__(self) -> Iterator[StoredThread]:
        unnumbered = 0
        for item in self._export:
            if isinstance(item, Problem):
                self.problems.append(item)
            elif item.thread is None:
                unnumbered += 1
            elif not item.pull_request and not item.by_bot:
                self.count += 1
                yield StoredThread(thread=self._adopted(item.thread))
        if unnumbered:
            self.problems.append(Problem(f"{counted(unnumbered, 'record')} without `number`, which a link needs"))

    def _adopted(self, thread: PastThread) -> PastThread:
        if thread.repository.lower() not in ("", self._repository.lower()):
            self.other_repositories.add(thread.repository)
        if thread.comments:
            self.has_comments = True
        url = thread.url or f"https://github.com/{self._repository}/issues/{thread.number}"
        return thread.model_copy(update={"repository": self._repository, "url": url})


def index_export(
    export: Export, repository: str, show_progress: Callable[[str, float | None], None]
) -> tuple[str, list[Problem]]:
    """Store the export's threads. Returns a summary, and the parts that could not be read."""
    source = _Threads(export, repository)
    pending = batches(source, BATCH)
    # Before the database is touched: the file may be no export at all.
    first = next(pending, [])
    if source.problems and not first:
        raise UsageError(shown(f"no issue could be read from {export.name}: {source.problems[0]}"))
    with store_or_exit(create=True) as store:
        history = store.open(repository)
        threads = ThreadStore(store.engine, history)
        changed = 0
        for batch in chain([first], pending):
            changed += threads.save(batch)
            show_progress(counted(source.count, "issue"), export.fraction_read())
        lines = [
            f"{history.name}: {counted(threads.count('issue'), 'issue')} in the index; {changed:,} new or changed."
        ]
    if source.count and not source.has_comments:
        lines.append("The export has no comments, so no fix can be named. Add `comments` to the fields of --json.")
    if others := sorted(source.other_repositories):
        lines.append(shown(f"The export's addresses are in {', '.join(others[:3])}, and links will lead there."))
    return "\n".join(lines), source.problems
