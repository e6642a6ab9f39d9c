"""Addresses to texts, with a real server and the real models."""

import threading

import pytest

from bot.triage.screenshot_reader import ScreenshotReader
from tests.screenshots.drawing import Style, draw


def line(number):
    return f"ValueError: step {number} failed"


def shot(number):
    return draw(line(number), Style(columns=40))


@pytest.fixture
def reader(host):
    with ScreenshotReader(host.url) as reader:
        yield reader


def test_the_first_three_attachments_are_read_in_order_and_once(reader, host, other_host):
    first, *others = [host.attach(shot(number)) for number in range(4)]
    addresses = [other_host.attach(shot(9)), first, first, *others]
    assert reader.start(addresses).result() == (line(0), line(1), line(2))
    again = reader.start(addresses)
    assert again.done()
    assert again.result() == (line(0), line(1), line(2))
    assert (len(host.requests), other_host.requests) == (3, [])


def test_with_nothing_to_read_nothing_starts(reader):
    assert reader.start(["shot.png"]).result(timeout=0) == ()
    assert "screenshots" not in [thread.name for thread in threading.enumerate()]


def test_bad_pictures_are_logged_and_spoil_no_other(reader, host, caplog):
    addresses = [host.attach(status=404) + "?jwt=signed", host.attach(shot(0)[:200]), host.attach(shot(1))]
    assert reader.start(addresses).result() == (line(1),)
    assert "status 404" in caplog.text
    assert "truncated or damaged" in caplog.text
    assert "signed" not in caplog.text
    assert reader.start(addresses).done()


def test_a_failure_is_tried_again_later(host):
    with ScreenshotReader(host.url, retry_seconds=0) as reader:
        address = host.attach(status=503, path="/user-attachments/assets/a")
        assert reader.start([address]).result() == ()
        host.attach(shot(0), path="/user-attachments/assets/a")
        assert reader.start([address]).result() == (line(0),)


def test_a_stalled_download_holds_up_no_other_and_is_shared(reader, host):
    slow = host.attach([None, shot(0)])
    impatient, waiting = reader.start([slow]), reader.start([slow])
    assert reader.start([host.attach(shot(1))]).result() == (line(1),)
    assert impatient.cancel()
    assert not waiting.done()
    host.released.set()
    assert waiting.result() == (line(0),)
    assert len(host.requests) == 2


def test_the_picture_least_recently_used_is_forgotten(host):
    with ScreenshotReader(host.url, remembered=2) as reader:
        first, second, third = ([host.attach(status=404)] for _ in range(3))
        for addresses in (first, second, first, third, first, second):
            reader.start(addresses).result()
    assert [path[-1] for path, _ in host.requests] == ["0", "1", "2", "1"]


def test_what_a_token_opened_is_not_remembered_for_others(reader, host):
    address = host.attach(shot(0), path="/user-attachments/assets/a")
    assert reader.start([address], "secret").result() == (line(0),)
    host.attach(status=404, path="/user-attachments/assets/a")
    assert reader.start([address]).result() == ()


def test_close_cancels_what_is_unfinished(reader, host):
    readings = [reader.start([host.attach([None])]) for _ in range(6)]
    reader.close()
    assert all(reading.cancelled() for reading in readings)
    assert reader.start([host.attach(shot(0))]).cancelled()
    assert "screenshots" not in [thread.name for thread in threading.enumerate()]
