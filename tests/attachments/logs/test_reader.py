"""Files to logs: every format, and every limit."""

import gzip
import io
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.attachments.logs import archives
from bot.attachments.logs.errors import InputError
from bot.attachments.logs.names import may_hold_log
from bot.attachments.logs.reader import MAX_BYTES, MAX_LOGS, read_logs
from bot.attachments.logs.text import decode
from tests.attachments.logs.files import LOG, SAVED, docker, notebook, tarred, zipped

END = 4096


def read(data):
    stream = io.BytesIO(data)
    return read_logs(stream.read(END), stream, END)


def refusal(data):
    with pytest.raises(InputError) as raised:
        read(data)
    return raised.value.reason, str(raised.value)


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_log(name):
    (log,) = read(SAVED[name])
    assert may_hold_log(name)
    assert LOG.strip() in log.text.replace("\r", "")
    assert "heading" not in log.text
    assert not log.truncated


@pytest.mark.parametrize("name", ["infer.cc.txt", "a/CMakeLists.txt", "requirements.txt", "model.onnx", "catalog"])
def test_code_and_models_are_no_logs(name):
    assert not may_hold_log(name)


PACKINGS = {
    "plain": str.encode,
    "gzip": lambda log: gzip.compress(log.encode("utf-16")),
    "zip": lambda log: zipped({"a.log": log}),
    "tar": lambda log: tarred({"a.log": log.encode()}),
    "docker": docker,
    "notebook": lambda log: notebook({"text": log}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_of_a_long_log_the_start_and_the_end_are_kept(packing):
    (log,) = read(PACKINGS[packing]("first line\n" + "step 1, loss 0.5\n" * 5000 + LOG))
    assert log.truncated
    assert "first line\n" in log.text
    assert LOG in log.text
    assert len(log.text) <= 2 * END + 2


def test_chinese_at_the_end_of_a_long_windows_log():
    line = "ImportError: DLL load failed: 找不到指定的模块。"
    assert decode(("step 1, loss 0.5\r\n" * 30_000 + line).encode("gb18030")).endswith(line)


def test_an_archives_first_logs_are_kept_apart():
    logs = read(zipped({f"log/workerlog.{rank}": f"rank {rank}" for rank in range(20)}))
    assert [log.text for log in logs] == [f"rank {rank}" for rank in range(MAX_LOGS)]


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


BAD_FILES = {
    "empty": (b" \n", "no_log", "empty"),
    "binary": (bytes(range(256)) * 9, "unreadable", "binary"),
    "model": (zipped({"model.onnx": bytes(99)}), "no_log", "holds no log"),
    "packed model": (gzip.compress(bytes(range(256)) * 9), "no_log", "holds no log"),
    "cut zip": (SAVED["logs.zip"][:-30], "unreadable", "damaged"),
    "cut gzip": (SAVED["train.log.gz"][:-30], "unreadable", "damaged"),
    "password": (with_password(zipped({"a.log": LOG})), "unreadable", "password"),
    "bzip2": (zipped({"a.log": LOG}, zipfile.ZIP_BZIP2), "unreadable", "another method"),
    "cleared notebook": (notebook(), "no_log", "without its output"),
    "cut notebook": (SAVED["run.ipynb"][:-30], "unreadable", "notebook is damaged"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(name):
    data, reason, words = BAD_FILES[name]
    found, message = refusal(data)
    assert found == reason
    assert words in message


def test_the_limit_before_unpacking():
    assert refusal(b"PK\x03\x04" + bytes(MAX_BYTES)) == ("too_large", "an archive or a notebook may have 25 MB at most")


@pytest.mark.parametrize("packing", ["gzip", "zip", "tar"])
def test_the_limit_after_unpacking_holds_in_little_memory(packing, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 8 * 2**20)
    data = PACKINGS[packing]("step 1, loss 0.5\n" * 600_000)
    read(SAVED["train.log"])  # Loads chardet's tables.
    tracemalloc.start()
    try:
        assert refusal(data) == ("too_large", "unpacked, it is larger than 8 MB")
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_limit_on_members(pack, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 10)
    assert refusal(pack({f"{number}.jpg": b"" for number in range(11)}))[1] == "the archive has more than 10 files"


@settings(deadline=None, max_examples=150)
@given(st.sampled_from(["logs.zip", "logs.tar.gz", "train.log.gz", "run.ipynb.txt"]), st.data())
def test_damage_anywhere_gives_logs_or_a_refusal(name, choices):
    data = bytearray(SAVED[name])
    data[choices.draw(st.integers(0, len(data) - 1))] = choices.draw(st.integers(0, 255))
    try:
        assert all(log.text.strip() for log in read(bytes(data)))
    except InputError as error:
        assert "\n" not in str(error)
