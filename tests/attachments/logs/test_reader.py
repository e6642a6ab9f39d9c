"""Files to logs: every format, and every limit."""

import gzip
import io
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.attachments.errors import InputError
from bot.attachments.logs import archives
from bot.attachments.logs.names import may_hold_log
from bot.attachments.logs.reader import BLOCK_BYTES, MAX_BYTES, MAX_LOGS, read_log
from bot.report.reader import read_report
from tests.attachments.logs.files import ECHO, LOG, SAVED, STEPS, docker, launch, notebook, tarred, zipped


def read(data):
    return read_log(io.BytesIO(data))


def refusal(data):
    with pytest.raises(InputError) as raised:
        read(data)
    return raised.value.reason, str(raised.value)


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_log(name):
    log = read(SAVED[name])
    assert may_hold_log(name)
    assert LOG.strip() in log.text.replace("\r", "")
    assert "heading" not in log.text
    assert not log.truncated


@pytest.mark.parametrize("name", ["infer.cc.txt", "a/CMakeLists.txt", "requirements.txt", "model.onnx", "catalog"])
def test_code_and_models_are_no_logs(name):
    assert not may_hold_log(name)


def test_a_readme_is_no_log():
    assert not may_hold_log("README.md")


PACKINGS = {
    "plain": str.encode,
    "gzip": lambda log: gzip.compress(log.encode("utf-16")),
    "zip": lambda log: zipped({"a.log": log}),
    "tar": lambda log: tarred({"a.log": log.encode()}),
    "docker": docker,
    "notebook": lambda log: notebook({"text": log}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_of_a_long_log_the_ends_and_an_error_in_the_middle_are_kept(packing):
    log = read(PACKINGS[packing]("first line\n" + STEPS * 10_000 + LOG + STEPS * 10_000 + "last line\n"))
    assert log.truncated
    assert all(part in log.text for part in ("first line\n", LOG, "last line\n"))


def test_a_log_within_the_limits_is_kept_whole():
    text = STEPS * 3000 + LOG + STEPS * 3000
    log = read(text.encode())
    assert (log.text, log.truncated) == (text, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "noise",
    [
        lambda step: "1\n" * 20,
        lambda step: f"step {step} [=====>.........................] ETA 10 s\r",
        lambda step: f"UserWarning: image {step} was skipped after ValueError: no boxes\n",
        lambda step: f"[ERROR] could not read the image {step * 7919:x}.jpg, so it is skipped\n",
    ],
    ids=["short lines", "progress bars", "repeated warning", "lesser errors"],
)
def test_noise_does_not_hide_an_error_in_the_middle(noise):
    half = "".join(map(noise, range(15_000)))
    log = read(f"{half}\n\x1b[31mKeyError\x1b[0m: 'label'\n{half}".encode())
    report = read_report("", "", attachments=[log.text])
    assert (report.signature.message, report.truncated) == ("'label'", False)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16-le"])
@pytest.mark.parametrize("steps", [1, 5000])
def test_chinese_that_follows_ascii(encoding, steps):
    line = "ImportError: DLL load failed: 找不到指定的模块。"
    assert read(STEPS.encode() * steps + line.encode(encoding)).text == STEPS * steps + line


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
@pytest.mark.parametrize("earlier", ["", "开始训练\n", STEPS])
def test_appended_utf16_may_start_with_a_character_that_holds_a_line_feeds_byte(earlier, encoding):
    appended = "上传失败：no such file\r\n"
    assert read(earlier.encode() + appended.encode(encoding)).text == earlier + appended


def test_utf16_may_be_appended_to_an_open_line():
    assert read(b"KeyError: 'image'" + "\r\nstep 1\r\n".encode("utf-16-le")).text == "KeyError: 'image'\r\nstep 1\r\n"


@settings(deadline=None, derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from([b"\0", b"a\0" * 4, b"\xff\xfe", b"\xfe\xff", b"\n", b"\xd8", b"abc", b"\x81\x30"])))
def test_any_mix_of_encodings_gives_a_log_or_a_refusal(pieces):
    with suppress(InputError):
        assert "\0" not in read(b"".join(pieces)).text


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_character_may_lie_across_two_blocks(encoding, shift):
    text = "x" * shift + "正在训练模型\n" * (BLOCK_BYTES // 12)
    assert read(text.encode(encoding)).text == text


ROOTS = {
    "raised": LOG,
    "crash": "FatalError: `Segmentation fault` is detected by the operating system.\n",
    "killed": "Killed\n",
    "nccl": "OSError: (External) NCCL error(2), unhandled system error.\n",
}
ECHOES = {
    "nccl": ECHO,
    "gloo": "RuntimeError: [pair.cc:598] Connection closed by peer [10.0.0.2]:4242\n",
    "terminated": "FatalError: `Termination signal` is detected by the operating system.\n",
    "hung": "",
}


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize("root", ROOTS)
def test_of_a_launch_the_root_error_wins_over_its_echoes(root, echo):
    log = read(zipped(launch(ROOTS[root], ECHOES[echo])))
    assert (log.text, log.truncated) == (STEPS * 3 + ROOTS[root], False)


def test_an_error_of_an_earlier_launch_does_not_count():
    restarted = f"KeyError: 'old'\nPlease NOTE: device: 0\n{STEPS}{ECHO}"
    logs = launch() | {"log/workerlog.0": restarted.encode()}
    assert LOG in read(tarred(logs)).text


IN_PART = {
    "too many logs": lambda: zipped({"a.log": LOG} | {f"{number}.log": STEPS for number in range(MAX_LOGS)}),
    "binary": lambda: zipped({"a.log": LOG, "b.log": bytes(range(256))}),
    "nested": lambda: zipped({"a.log": LOG, "b.log.gz": gzip.compress(b"step 1")}),
    "long": lambda: zipped({"a.log": LOG, "b.log": STEPS * 20_000}),
    "cut": lambda: tarred({"a.log": LOG.encode(), "b.log": str(list(range(99_000))).encode()})[:-999],
}


@pytest.mark.parametrize("cause", IN_PART)
def test_an_archive_that_is_read_in_part_says_so(cause):
    log = read(IN_PART[cause]())
    assert (log.text, log.truncated) == (LOG, True)


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


BAD_FILES = {
    "empty": (b" \n", "no_log", "empty"),
    "binary": (bytes(range(256)) * 9, "unreadable", "binary"),
    "program": (bytes(range(256)) + "version\n".encode("utf-16-le") + bytes(range(256)) * 40, "unreadable", "binary"),
    "model": (zipped({"model.onnx": bytes(99)}), "no_log", "holds no log"),
    "packed model": (gzip.compress(bytes(range(256)) * 9), "unreadable", "binary"),
    "docs": (zipped({"docs/FAQ.md": LOG}), "no_log", "holds no log"),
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
    assert refusal(b"PK\x03\x04" + bytes(MAX_BYTES)) == ("too_large", "an archive may have 25 MB at most")


@pytest.mark.slow
@pytest.mark.parametrize("packing", ["gzip", "zip", "tar"])
def test_the_limit_after_unpacking_holds_in_little_memory(packing, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 8 * 2**20)
    data = PACKINGS[packing]("step 1, loss 0.5\n" * 600_000)
    read(SAVED["train.log"])  # Loads chardet's tables.
    tracemalloc.start()
    try:
        assert refusal(data) == ("too_large", "unpacked, it is larger than 8 MB")
        assert tracemalloc.get_traced_memory()[1] < 6 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_limit_on_members(pack, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 10)
    assert refusal(pack({f"{number}.jpg": b"" for number in range(11)}))[1] == "the archive has more than 10 files"


@settings(deadline=None, derandomize=True, max_examples=150)
@given(st.sampled_from(["logs.zip", "logs.tar.gz", "train.log.gz", "run.ipynb.txt"]), st.data())
def test_damage_anywhere_gives_logs_or_a_refusal(name, choices):
    data = bytearray(SAVED[name])
    data[choices.draw(st.integers(0, len(data) - 1))] = choices.draw(st.integers(0, 255))
    try:
        assert read(bytes(data)).text.strip()
    except InputError as error:
        assert "\n" not in str(error)
