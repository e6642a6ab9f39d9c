"""The OCR process: its limits, its death and its end."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from PIL import Image

from bot.attachments.errors import InputError
from bot.attachments.ocr.ocr import Ocr
from tools.screenshots.drawing import Style, draw, encoded

pytestmark = pytest.mark.slow

LINE = "ValueError: the shapes do not match"
PICTURE = draw(LINE, Style(columns=40))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


@pytest.fixture
def workers():
    """Lists the processes that this test has started."""
    before = set(psutil.Process().children())
    return lambda: list(set(psutil.Process().children()) - before)


def test_one_process_serves_many_threads_and_ends_on_close(workers):
    lines = [f"ValueError: step {number} failed" for number in range(4)]
    with Ocr() as ocr, ThreadPoolExecutor(4) as pool:
        assert not workers()
        transcripts = pool.map(ocr.read, [draw(line, Style(columns=40)) for line in lines])
        assert [transcript.text for transcript in transcripts] == lines
        assert len(workers()) == 1
    assert not workers()
    with pytest.raises(InputError, match="closed"):
        ocr.read(PICTURE)


def test_the_process_has_no_secrets_and_no_connections(workers, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "a-secret")
    with Ocr() as ocr:
        assert ocr.read(PICTURE).text == LINE
        (worker,) = workers()
        assert "a-secret" not in str(worker.environ())
        assert worker.net_connections() == []


def test_an_idle_process_ends_and_the_next_picture_starts_another(workers):
    with Ocr(idle_seconds=0.05) as ocr:
        assert ocr.read(PICTURE).text == LINE
        eventually(lambda: not workers())
        assert ocr.read(PICTURE).text == LINE


def test_a_death_spoils_one_reading_only(workers):
    with Ocr() as ocr, ThreadPoolExecutor(1) as pool:
        reading = pool.submit(ocr.read, PICTURE)
        eventually(workers)[0].kill()
        with pytest.raises(InputError, match="OCR process ended with status"):
            reading.result()
        assert ocr.read(PICTURE).text == LINE


def test_a_signal_to_stop_is_left_to_the_parent(workers):
    with Ocr() as ocr:
        ocr.read(PICTURE)
        (worker,) = workers()
        worker.terminate()
        assert ocr.read(PICTURE).text == LINE
        assert workers() == [worker]


def test_close_does_not_wait_for_a_reading(workers):
    with Ocr() as ocr, ThreadPoolExecutor(1) as pool:
        reading = pool.submit(ocr.read, PICTURE)
        eventually(workers)
        ocr.close()
        assert isinstance(reading.exception(), InputError)


def test_the_limit_on_time(workers):
    # More than a pipe holds, so that the time runs out while the picture is being sent.
    with Ocr(seconds=0.001) as ocr:
        with pytest.raises(InputError, match=r"took more than 0\.001 s"):
            ocr.read(draw(LINE, Style(format="BMP", size=20)))
        assert not workers()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_limit_on_memory():
    with Ocr(megabytes=300) as ocr, pytest.raises(InputError, match="OCR"):
        ocr.read(encoded(Image.new("RGBA", (5000, 5000)), compress_level=1))


def test_the_models_are_never_downloaded(monkeypatch):
    from rapidocr.utils.download_file import DownloadFile

    from bot.attachments.ocr.engine import read_picture

    monkeypatch.setattr(DownloadFile, "run", lambda *_: pytest.fail("rapidocr was left to fetch a file"))
    assert read_picture(draw("KeyError: 'image'")).text == "KeyError: 'image'"
