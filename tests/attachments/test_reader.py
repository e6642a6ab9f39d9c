"""Addresses to readings, with a real server."""

import pytest

from bot.attachments.fetch import Attachments
from bot.attachments.logs.text import decode
from bot.attachments.reader import AttachmentText, BackgroundReader, PrivateAccess


def line(number):
    return f"ValueError: step {number} failed"


def log(number):
    return line(number).encode()


def reader_of(host, **limits):
    return BackgroundReader(
        Attachments(host.url), lambda file: AttachmentText((decode(file.read()),)), max_bytes=2**20, **limits
    )


def texts(readings):
    return tuple(text for reading in readings.values() for text in reading.result(timeout=10).texts)


def are_done(readings):
    return all(reading.done() for reading in readings.values())


@pytest.fixture
def reader(host):
    with reader_of(host) as reader:
        yield reader


def test_the_first_three_attachments_are_read_in_order_and_once(reader, host, other_host):
    first, *others = [host.attach(log(number)) for number in range(4)]
    addresses = [other_host.attach(log(9)), first, first, *others]
    assert texts(reader.start(addresses)) == (line(0), line(1), line(2))
    again = reader.start(addresses)
    assert are_done(again)
    assert again[others[-1]].result().problem == "skipped"
    assert texts(again) == (line(0), line(1), line(2))
    assert (len(host.requests), other_host.requests) == (3, [])


def test_with_nothing_to_read_nothing_starts(reader):
    assert reader.start(["shot.png"]) == {}


def test_bad_files_are_logged_and_spoil_no_other(reader, host, caplog):
    addresses = [host.attach(status=404) + "?jwt=signed", host.attach(b"\xff\x80" * 99), host.attach(log(1))]
    assert texts(reader.start(addresses)) == (line(1),)
    assert "status 404" in caplog.text
    assert "binary file" in caplog.text
    assert "signed" not in caplog.text
    assert are_done(reader.start(addresses))


def test_a_failure_is_tried_again_later(host):
    with reader_of(host, retry_seconds=0) as reader:
        address = host.attach(status=503, path="/user-attachments/assets/a")
        assert texts(reader.start([address])) == ()
        host.attach(log(0), path="/user-attachments/assets/a")
        assert texts(reader.start([address])) == (line(0),)


def test_a_download_under_way_is_shared(reader, host):
    slow = host.attach([None, log(0)])
    first, second = reader.start([slow]), reader.start([slow])
    host.released.set()
    assert texts(first) == texts(second) == (line(0),)
    assert len(host.requests) == 1


def test_stalled_downloads_hold_up_no_other_however_many(reader, host):
    stalled = [reader.start([host.attach([b"step 1", None])]) for _ in range(60)]
    assert texts(reader.start([host.attach(log(1))])) == (line(1),)
    assert not any(map(are_done, stalled))


def test_a_log_that_was_read_in_part_is_not_fetched_again(host):
    in_part = AttachmentText((line(0),), "in_part")
    with BackgroundReader(Attachments(host.url), lambda _: in_part, max_bytes=99, retry_seconds=0) as reader:
        addresses = [host.attach(log(0))]
        assert texts(reader.start(addresses)) == texts(reader.start(addresses)) == (line(0),)
    assert len(host.requests) == 1


def test_the_reading_least_recently_used_is_forgotten(host):
    with reader_of(host, remembered=2) as reader:
        first, second, third = ([host.attach(status=404)] for _ in range(3))
        for addresses in (first, second, first, third, first, second):
            texts(reader.start(addresses))
    assert [path[-1] for path, _ in host.requests] == ["0", "1", "2", "1"]


def test_what_a_token_opened_is_not_remembered_for_others(reader, host):
    address = host.attach(log(0), path="/user-attachments/assets/a")
    assert texts(reader.start([address], PrivateAccess(1, "secret"))) == (line(0),)
    host.attach(status=404, path="/user-attachments/assets/a")
    assert texts(reader.start([address])) == ()
    assert texts(reader.start([address], PrivateAccess(2, "another"))) == ()


def test_long_logs_take_more_of_the_memory(host):
    with reader_of(host, remembered=100) as reader:
        first, second = ([host.attach(b"step 1\n" * 140_000)] for _ in range(2))
        for addresses in (first, second, second, first):
            texts(reader.start(addresses))
    assert [path[-1] for path, _ in host.requests] == ["0", "1", "0"]


def test_close_cancels_what_is_unfinished(reader, host):
    readings = reader.start([host.attach([None])])
    reader.close()
    readings |= reader.start([host.attach(log(0))])
    assert [reading.cancelled() for reading in readings.values()] == [True, True]
