"""The search index over threads: retrieves widely, and leaves the verdict to `twins`."""

import math
import threading
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from tempfile import TemporaryDirectory

import tantivy
from tantivy import FieldType, Occur

from bot.diagnosis.related import RelatedThread
from bot.history.duplicates import Rarity
from bot.history.entries import Entry, Features, Query
from bot.history.related import choose_related
from bot.history.terms import common_terms

_TEXT_CANDIDATES = 20
_KEY_CANDIDATES = 10
_SOLVED_CANDIDATES = 5
_MOST_QUERY_TERMS = 20
# The least that tantivy accepts.
_WRITER_BYTES = 15_000_000
# A small index counts as one of this size, in which a term that two threads share is still rare.
_LEAST_THREADS = 300
_COMMON_RARITY = 0.2
_UNDATED = "undated"
_SOLVED = "solved"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in ("id", "repository", "author", "time", "key", "state"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for field in ("title", "text"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    builder.add_integer_field("number", fast=True)
    builder.add_float_field("created", fast=True)
    builder.add_bytes_field("entry", stored=True)
    return builder.build()


_SCHEMA = _schema()


class ThreadIndex:
    """Entries, searchable by error and by text. Threads may share it.

    It lives in a temporary folder, so that its size is the disk's concern, and is filled anew by each process.
    """

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="paddle-triage-", ignore_cleanup_errors=True)
        self._index = tantivy.Index(_SCHEMA, self._folder.name)
        self._index.config_reader("manual")
        self._writing = threading.Lock()
        self._snapshot = _Snapshot(self._index.searcher())

    def __len__(self) -> int:
        return self._index.searcher().num_docs

    def put(self, entries: Iterable[Entry]) -> None:
        """Add threads, or replace them. A call costs a commit, so pass many at once."""
        self._write((_term("id", _id(entry.repository, entry.number)), _document(entry)) for entry in entries)

    def remove(self, repository: str, number: int) -> None:
        self._write([(_term("id", _id(repository, number)), None)])

    def drop(self, repository: str) -> None:
        self._write([(_term("repository", _repository(repository)), None)])

    def find(self, query: Query, repositories: Collection[str] | None = None) -> tuple[RelatedThread, ...]:
        """The likeliest twins, best first, in these repositories or in all."""
        snapshot = self._snapshot
        return choose_related(query, snapshot.candidates(query, repositories), snapshot.rarity)

    def close(self) -> None:
        self._folder.cleanup()

    def _write(self, changes: Iterable[tuple[tantivy.Query, tantivy.Document | None]]) -> None:
        with self._writing:
            # A writer holds its buffer and its threads, so none is kept between writes.
            with self._index.writer(_WRITER_BYTES, 1) as writer:
                for outdated, document in changes:
                    writer.delete_documents_by_query(outdated)
                    if document is not None:
                        writer.add_document(document)
            self._index.reload()
            self._snapshot = _Snapshot(self._index.searcher())


class _Snapshot:
    """The index as one commit left it."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self.rarity: Rarity = lru_cache(16384)(self._rarity)

    def candidates(self, query: Query, repositories: Collection[str] | None) -> Iterator[Entry]:
        filters = list(_filters(query, repositories))
        addresses: dict[tuple[int, int], tantivy.DocAddress] = {}
        for wanted, limit in self._searches(query.problem):
            whole = tantivy.Query.boolean_query([(Occur.Must, wanted), *filters])
            for _, address in self._searcher.search(whole, limit, count=False).hits:
                addresses[address.segment_ord, address.doc] = address
        for address in addresses.values():
            yield Entry.model_validate_json(self._searcher.doc(address)["entry"][0])

    def _searches(self, problem: Features) -> Iterator[tuple[tantivy.Query, int]]:
        rarest = sorted(problem.terms, key=lambda term: (-self.rarity(term), term))[:_MOST_QUERY_TERMS]
        in_title = [_term(field, term) for term in problem.title_terms for field in ("title", "text")]
        by_text = _any([*in_title, *(_term("text", term) for term in rarest)])
        yield by_text, _TEXT_CANDIDATES
        # A problem that was reported fifty times fills any list, and its one solved thread must not be crowded out.
        yield _solved(by_text), _SOLVED_CANDIDATES
        if problem.error:
            by_error = _any([_term("key", key) for key in problem.error.lookup_keys()])
            yield by_error, _KEY_CANDIDATES
            yield _solved(by_error), _SOLVED_CANDIDATES

    def _rarity(self, term: str) -> float:
        threads = max(self._searcher.num_docs, _LEAST_THREADS)
        having = max(self._searcher.doc_freq("text", term), 2)
        rarity = max(math.log(threads / having), 0) / math.log(threads / 2)
        return min(rarity, _COMMON_RARITY) if term in common_terms() else rarity


def _solved(query: tantivy.Query) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Must, query), (Occur.Must, _term("state", _SOLVED))])


def _filters(query: Query, repositories: Collection[str] | None) -> Iterator[tuple[Occur, tantivy.Query]]:
    if repositories is not None:
        names = _any([_term("repository", _repository(name)) for name in repositories])
        yield Occur.Must, tantivy.Query.const_score_query(names, 0)
    if query.author:
        yield Occur.MustNot, _term("author", query.author.lower())
    if query.number is not None:
        yield Occur.MustNot, _term("id", _id(query.repository, query.number))
    if query.created_at:
        moment = query.created_at.timestamp()
        yield Occur.MustNot, tantivy.Query.range_query(_SCHEMA, "created", FieldType.Float, moment, include_lower=False)
    if query.number is not None:
        yield Occur.MustNot, _later_by_number(query.number, query.created_at)


def _later_by_number(number: int, created_at: datetime | None) -> tantivy.Query:
    """The threads with a higher number, among those whose time does not tell."""
    higher = tantivy.Query.range_query(_SCHEMA, "number", FieldType.Integer, number)
    if created_at is None:
        return higher
    undecided = _any([_term("time", _UNDATED), _term("time", str(created_at.timestamp()))])
    return tantivy.Query.boolean_query([(Occur.Must, undecided), (Occur.Must, higher)])


def _document(entry: Entry) -> tantivy.Document:
    document, problem = tantivy.Document(), entry.problem
    document.add_text("id", _id(entry.repository, entry.number))
    document.add_text("repository", _repository(entry.repository))
    document.add_text("author", entry.author or "")
    document.add_text("title", " ".join(problem.title_terms))
    document.add_text("text", " ".join(sorted(problem.terms)))
    for key in problem.error.lookup_keys() if problem.error else ():
        document.add_text("key", key)
    if entry.has_fix:
        document.add_text("state", _SOLVED)
    document.add_integer("number", entry.number)
    document.add_text("time", str(entry.created_at.timestamp()) if entry.created_at else _UNDATED)
    if entry.created_at:
        document.add_float("created", entry.created_at.timestamp())
    document.add_bytes("entry", entry.model_dump_json(exclude_defaults=True).encode())
    return document


def _repository(name: str) -> str:
    """Never empty, though an export may not name its repository."""
    return f"/{name.lower()}"


def _id(repository: str, number: int) -> str:
    return f"{_repository(repository)}#{number}"


def _term(field: str, value: str) -> tantivy.Query:
    return tantivy.Query.term_query(_SCHEMA, field, value, "freq")


def _any(queries: list[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])
