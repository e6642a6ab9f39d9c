"""The issues of a replay as each other's history. They wait in a temporary file, so that a long one fits in memory."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from tempfile import TemporaryFile
from typing import Any

from bot.cli.inputs.export import PastIssue
from bot.cli.replay.source import Source
from bot.diagnosis.related import RelatedThread
from bot.history.entries import Entry, Query, entry_of
from bot.history.search import ThreadIndex
from bot.history.threads import PastThread
from bot.report.model import Report
from bot.report.reader import read_report


@dataclass(frozen=True, slots=True)
class _Offsets:
    """Where an issue, its report and its entry are in the file."""

    issue: int
    report: int
    entry: int


class Archive:
    """An export may be in any order, so every issue is added before any is looked up."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._file = TemporaryFile()  # noqa: SIM115 (close() does)
        self._index = ThreadIndex()
        self._issues: list[_Offsets] = []
        self._threads: dict[tuple[str, int], _Offsets] = {}

    def __len__(self) -> int:
        return len(self._issues)

    def add(self, issue: PastIssue) -> None:
        report = read_report(issue.title, issue.body, issue.comments)
        # What the reporter added later must not make a thread the twin of an issue that came in between.
        entry = issue.thread and entry_of(issue.thread, None if issue.comments else report)
        offsets = _Offsets(self._store(issue), self._store(report), self._store(entry))
        self._issues.append(offsets)
        if issue.thread:
            self._threads[issue.thread.repository, issue.thread.number] = offsets

    def __iter__(self) -> Iterator[tuple[PastIssue, Report, tuple[RelatedThread, ...]]]:
        """Each issue in the source's order, with its report and the earlier threads that look like it."""
        # In a fixed order, since the index breaks ties by it.
        self._index.put(self._load(self._threads[key].entry) for key in sorted(self._threads))
        for offsets in self._issues:
            entry: Entry | None = self._load(offsets.entry)
            yield self._load(offsets.issue), self._load(offsets.report), self._related(entry) if entry else ()

    def thread(self, repository: str, number: int) -> PastThread:
        """With its comments, if the source can tell them."""
        self._fetch_comments(repository, number)
        thread: PastThread = self._load(self._threads[repository, number].issue).thread
        return thread

    def close(self) -> None:
        self._index.close()
        self._file.close()

    def _related(self, entry: Entry) -> tuple[RelatedThread, ...]:
        query = Query(
            problem=entry.problem,
            repository=entry.repository,
            number=entry.number,
            author=entry.author,
            created_at=entry.created_at,
            as_of=entry.created_at,
        )
        # An export may mix repositories, and a record with no address may be of any.
        repositories = (entry.repository, "") if entry.repository else None
        related = self._index.find(query, repositories)
        fetched = [self._fetch_comments(thread.repository, thread.number) for thread in related[:2] if thread.sure]
        return self._index.find(query, repositories) if any(fetched) else related

    def _fetch_comments(self, repository: str, number: int) -> bool:
        """GitHub's list of issues has no comments. They cost a request each, so only those that matter are read."""
        offsets = self._threads[repository, number]
        issue: PastIssue = self._load(offsets.issue)
        if issue.thread is None or issue.thread.comments is not None:
            return False
        comments = self._source.comments(number)
        if comments is None:
            return False
        thread = issue.thread.model_copy(update={"comments": comments})
        self._threads[repository, number] = replace(offsets, issue=self._store(replace(issue, thread=thread)))
        self._index.put([entry_of(thread)])
        return True

    def _store(self, value: object) -> int:
        offset = self._file.seek(0, 2)
        pickle.dump(value, self._file)
        return offset

    def _load(self, offset: int) -> Any:
        self._file.seek(offset)
        return pickle.load(self._file)
