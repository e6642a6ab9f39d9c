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


def storable_threads(export: Export, problems: list[Problem]) -> Iterator[PastThread]:
    """The export's threads that people opened. What cannot be stored is added to `problems`."""
    count = unnumbered = 0
    for item in export:
        if isinstance(item, Problem):
            problems.append(item)
        elif item.thread is None:
            unnumbered += 1
        elif not item.pull_request and not item.by_bot:
            count += 1
            yield item.thread
    if unnumbered:
        problems.append(Problem(f"{counted(unnumbered, 'record')} without `number`, which a link needs"))
    if problems and not count:
        raise UsageError(shown(f"no issue could be read from {export.name}: {problems[0]}"))


def index_export(
    export: Export, repository: str, show_progress: Callable[[str, float | None], None]
) -> tuple[str, list[Problem]]:
    """Store the export's threads. Returns a summary, and the parts that could not be read."""
    problems: list[Problem] = []
    pending = batches(storable_threads(export, problems), BATCH)
    # Before the database is touched: the file may be no export at all.
    first = next(pending, [])
    count, changed, has_comments, named = 0, 0, False, set[str]()
    with store_or_exit(create=True) as store:
        history = store.open(repository)
        threads = ThreadStore(store.engine, history)
        for batch in chain([first], pending):
            count += len(batch)
            has_comments |= any(thread.comments for thread in batch)
            named.update(thread.repository for thread in batch)
            changed += threads.save([_adopted(thread, repository) for thread in batch])
            show_progress(counted(count, "issue"), export.fraction_read())
        held = counted(threads.count("issue"), "issue")
    lines = [f"{history.name}: {held} in the index; {changed:,} new or changed."]
    if count and not has_comments:
        lines.append("The export has no comments, so no fix can be named. Add `comments` to the fields of --json.")
    if others := sorted(name for name in named if name.lower() not in ("", repository.lower())):
        lines.append(shown(f"The export's addresses are in {', '.join(others[:3])}, and links will lead there."))
    return "\n".join(lines), problems


def _adopted(thread: PastThread, repository: str) -> StoredThread:
    url = thread.url or f"https://github.com/{repository}/issues/{thread.number}"
    return StoredThread(thread=thread.model_copy(update={"repository": repository, "url": url}))
