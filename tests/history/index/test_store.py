"""Threads and their postings in a real database."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.history.entries import entry_of, query_of
from bot.history.index.batches import batches
from bot.history.index.memory import MemoryPostings
from bot.history.index.postings import StoredPostings
from bot.history.index.search import EVERY_THREAD, index_terms
from bot.history.index.store import HistoryStore
from bot.history.index.stored import SearchIndex
from bot.history.index.tables import threads
from bot.history.index.thread_store import StoredThread, ThreadStore
from bot.history.threads import PastComment, PastThread
from bot.report.reader import read_report
from bot.server.storage import database
from tests.support.indexed import REPEATED, bytes_on_disk, rows, stored_threads

WORDS = ["zebrafinch", "marmoset", "axolotl", "quokka", "narwhal", "okapi"]
TOKEN = "ghp_" + "a1" * 18


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def store(url):
    database.prepare(database.parse_url(url))
    engine = database.connect(database.parse_url(url), connections=3)
    yield HistoryStore(engine)
    engine.dispose()


@pytest.fixture
def ours(store):
    return ThreadStore(store.engine, store.open("acme/ocr"))


def thread(number, title=REPEATED[0], body=REPEATED[1], **fields):
    return StoredThread(thread=PastThread(number=number, title=title, body=body, **fields))


def found(store, repository="acme/ocr", others=()):
    query = query_of(REPEATED[0], read_report(*REPEATED), repository=repository)
    return {(related.repository, related.number) for related in SearchIndex(store).find(query, others)}


def test_postings_stay_exact_while_several_writers_replace_and_remove(store, ours, url):
    # Some are parts of others, and they lie in several rows.
    numbers = [1, 12, 121, 312, 8191, 8192, 20_000, 2**40]

    def write(seed):
        chance = random.Random(seed)
        for _ in range(15):
            ours.remove(chance.sample(numbers, 1))
            ours.save([thread(n, " ".join(chance.sample(WORDS, 2)), "") for n in chance.choices(numbers, k=2)])

    with ThreadPoolExecutor(3) as writers:
        list(writers.map(write, range(3)))

    entries, expected = list(map(entry_of, stored_threads(url).values())), MemoryPostings()
    expected.put(entries)
    terms = {term for (term,) in rows(url, "SELECT term FROM triage_postings")}
    assert terms == set().union(*map(index_terms, entries)) > {EVERY_THREAD}
    with store.engine.connect() as connection:
        postings = StoredPostings(connection, store.named("acme/ocr"))
        assert postings.counts(terms) == expected.counts(terms)
        for highest in (5, 1000):
            listed = {term: sorted(numbers) for term, numbers in postings.numbers(terms, highest).items()}
            assert listed == expected.numbers(terms, highest)


def test_a_search_sees_each_write_at_once(store, ours):
    ours.save([thread(1), thread(2), thread(3)])
    assert found(store) == {("acme/ocr", 1), ("acme/ocr", 2), ("acme/ocr", 3)}
    ours.save([thread(1, "Something else", "")])
    ours.remove([2])
    assert found(store, "ACME/ocr") == {("ACME/ocr", 3)}
    store.drop(store.named("acme/ocr"))
    assert found(store) == set()


def test_another_repository_is_searched_only_if_it_is_named_and_public(store, ours):
    other = store.open("acme/speech")
    ThreadStore(store.engine, other).save([thread(7)])
    assert found(store, others=["acme/speech"]) == set()
    store.set_public(other, True)
    assert (found(store), found(store, others=["acme/speech"])) == (set(), {("acme/speech", 7)})


def test_a_job_that_read_a_thread_before_its_removal_does_not_store_it_again(store, ours):
    read_at = time.time()
    ours.remove([1])
    ours.note_opening_post(thread(1))
    ours.save([thread(1)], read_at)
    assert found(store) == set()
    # GitHub still has it after all.
    ours.save([thread(1)], time.time() + 1)
    assert found(store) == {("acme/ocr", 1)}


def test_entries_of_another_release_are_made_anew_when_the_database_is_opened(store, ours, url):
    ours.save([thread(1)])
    with store.engine.begin() as connection:
        connection.execute(threads.update().values(entry_version=1, entry='{"of": "another shape"}'))
    assert found(store) == set()
    database.prepare(database.parse_url(url))
    assert found(store) == {("acme/ocr", 1)}
    ours.remove([1])
    assert rows(url, "SELECT term FROM triage_postings") == []


def test_secrets_are_masked_on_each_way_in(ours, url):
    text = f"It fails with {TOKEN}"
    ours.save([thread(1, text, text, comments=(PastComment(body=text),)), thread(2)])
    ours.note_opening_post(thread(2, text, text))
    ours.note_opening_post(thread(3, text, text))
    assert str(stored_threads(url)).count("It fails with ***") == 7
    assert "a1a1" not in str([rows(url, f"SELECT * FROM triage_{table}") for table in ("threads", "postings")])


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("how", ["removed", "edited", "dropped"])
def test_deleted_text_leaves_the_sqlite_files_at_once(store, ours, url, how):
    ours.save([thread(number, f"Note {number}", "") for number in range(1, 50)])
    ours.save([thread(50, "The zebrafinch project", "It uses marmoset.")])
    [(source,)] = rows(url, "SELECT source FROM triage_threads WHERE number = 50")
    pieces = [b"zebrafinch", b"marmoset", source[10:50]]
    assert all(piece in bytes_on_disk(url) for piece in pieces)
    match how:
        case "removed":
            ours.remove([50])
        case "edited":
            ours.save([thread(50, "Never mind", "")])
        case "dropped":
            store.drop(store.named("acme/ocr"))
    assert [piece for piece in pieces if piece in bytes_on_disk(url)] == []


@pytest.mark.slow
def test_no_word_of_many_removed_threads_is_left_once_the_database_is_closed(sqlite_url):
    chance = random.Random(1)
    words = {n: ["".join(chance.choices("bcdfghjklm", k=12)) + "q" for _ in range(20)] for n in range(1, 601)}
    removed = chance.sample(list(words), 300)
    with database.open_store(database.parse_url(sqlite_url), create=True) as store:
        ours = ThreadStore(store.engine, store.open("acme/ocr"))
        for batch in batches(words, 5):
            ours.save([thread(number, "Note", " ".join(words[number])) for number in batch])
        ours.remove(removed)
    left = set(re.findall("[b-m]{12}q", bytes_on_disk(sqlite_url).decode("latin-1")))
    assert left == {word for number in words.keys() - removed for word in words[number]}
    assert rows(sqlite_url, "PRAGMA freelist_count") == [(0,)]


def test_a_servers_sqlite_files_are_private_and_its_log_is_empty_once_it_stops(sqlite_url):
    url = database.parse_url(sqlite_url)
    with database.opened(url):
        engine = database.connect(url)
        HistoryStore(engine).open("acme/ocr")
        modes = {path.suffix: path.stat().st_mode & 0o777 for path in Path(url.database).parent.iterdir()}
    assert modes == dict.fromkeys([".sqlite", ".sqlite-wal", ".sqlite-shm", ".lock"], 0o600)
    assert Path(f"{url.database}-wal").stat().st_size == 0
    engine.dispose()


def test_long_threads_that_share_terms_by_chance_do_not_crowd_out_a_short_duplicate(store, ours):
    title, body = "Quantized okapi export to ONNX fails", " ".join(WORDS)
    filler = " ".join(f"word{number}x" for number in range(50))
    ours.save([thread(1, title, ""), *(thread(n, f"{title} or not", f"narwhal {filler}") for n in range(2, 40))])
    query = query_of(title, read_report(title, body), repository="acme/ocr")
    assert 1 in {related.number for related in SearchIndex(store).find(query)}
