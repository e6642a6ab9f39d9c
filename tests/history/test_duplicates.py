"""Duplicates and look-alikes, through the real index."""

from datetime import UTC, datetime

import pytest

from bot.history.entries import entry_of, query_of
from bot.history.index.memory import MemoryPostings
from bot.history.index.search import Search
from bot.history.terms import terms_of
from bot.history.threads import PastComment, PastThread
from bot.report.reader import read_report

MISSING = "cannot open shared object file: No such file or directory"
OLD_ENFORCE = "ValueError: (InvalidArgument) The attribute num_seg of op temporal_shift is not set in conv2d_3.tmp_0"


def error(message, function="load", file="ppvideo/loader.py", title="报错"):
    return title, f'```\nTraceback (most recent call last):\n  File "{file}", line 8, in {function}\n{message}\n```'


def title(text):
    return text, ""


@pytest.fixture
def index():
    return MemoryPostings()


def thread(number, text, **fields):
    return entry_of(PastThread(number=number, title=text[0], body=text[1], **fields))


def find(index, text, **fields):
    return Search([index]).find(query_of(text[0], read_report(*text), **fields))


DUPLICATES = {
    "a missing key": (error("KeyError: 'num_seg'"), error("KeyError: 'num_seg'", "export", title="Export fails")),
    "another home folder": (
        error("FileNotFoundError: [Errno 2] No such file or directory: '/home/a/work/mean_std.npz'"),
        error(r"FileNotFoundError: [Errno 2] No such file or directory: 'D:\\b\\mean_std.npz'"),
    ),
    "another user's own file": (
        error("RuntimeError: Error opening 'monday.wav': unknown sample format"),
        error("RuntimeError: Error opening '录音2.wav': unknown sample format"),
    ),
    "another release": (
        error(f"{OLD_ENFORCE} (at /paddle/fluid/operators/shift_op.cc:41)"),
        error(OLD_ENFORCE.replace("ValueError", "RuntimeError").replace("_3", "_17") + " [Hint: Expected a > 0.]"),
    ),
    "with a program's prefix": (
        error(f"ImportError: libssl.so.1.1: {MISSING}"),
        ("Fails", f"./demo: error while loading shared libraries: libssl.so.1.1: {MISSING}"),
    ),
    "a generic error in the same function": (
        error("IndexError: list index out of range", "rescore"),
        error("IndexError: list index out of range", "rescore", "/opt/lib/ppvideo/loader.py", "It stops"),
    ),
    "an error in the title, and the reporter's words for it below": (
        error("TypeError: shift_video() got an unexpected keyword argument 'num_seg'"),
        (
            "启动报错，shift_video() got an unexpected keyword argument 'num_seg'",
            "RuntimeError: no socket for worker_a",
        ),
    ),
    "the error's name as a title": (
        title("shift.py 里 segment_count 没有定义"),
        error("NameError: name 'segment_count' is not defined", file="ppvideo/shift.py", title="变量没定义就用了"),
    ),
    "a question": (title("如何把pdz文件转为pdmodel"), title("请问pdz怎么转pdmodel？")),
    "across languages": (title("RK3588 OCR 内存泄漏"), title("Memory leak in OCR on RK3588")),
}
LOOK_ALIKES = {
    "another module": (
        error("ModuleNotFoundError: No module named 'ppgan'"),
        error("ModuleNotFoundError: No module named 'lmdb'"),
    ),
    "another library version": (error(f"OSError: libssl.so.1.1: {MISSING}"), error(f"OSError: libssl.so.3: {MISSING}")),
    "bare crashes": (("Segmentation fault", "Segmentation fault (core dumped)"),) * 2,
    "a generic error elsewhere": (
        error("IndexError: list index out of range", "rescore", title="IndexError: list index out of range"),
        error("IndexError: list index out of range", "decode", title="IndexError: list index out of range"),
    ),
    "glog's line before any crash": (("It stops", "*** Aborted at 1555279287 (unix time) try date ***"),) * 2,
    "two files with no name": (
        error("FileNotFoundError: [Errno 2] No such file or directory: 'voc/1552.json'", "parse"),
        error("FileNotFoundError: [Errno 2] No such file or directory: 'labels/.json'", "convert"),
    ),
    "a generic error in Python's own library": (
        error("OSError: Connection reset by peer", "_callmethod", "/usr/lib/python3.8/multiprocessing/managers.py"),
    )
    * 2,
    "an error, and a question about the same tool": (
        title("youtube8m tfrecord 转 pkl 能并行吗"),
        error("KeyError: 'mean_audio'", title="youtube8m tfrecord 转 pkl"),
    ),
    "a wrapper in the same function": (error("RuntimeError: Failed to start server."),) * 2,
    "a message without its subject": (
        error("RuntimeError: some operators are not supported yet, including"),
        error("RuntimeError: some operators are not supported yet, including one_hot"),
    ),
    "a one-letter key elsewhere": (error("KeyError: 'x'", "feed"), error("KeyError: 'x'", "crop", title="Crop stops")),
    "a count of failures": (error("RuntimeError: Failed to convert 1/2 items"),) * 2,
    "a phrasing": (title("需求：支持 top_k_v2 算子转ONNX"), title("需求：支持 write_to_array 算子转ONNX")),
    "a model's name": (title("PP-YOLOE RK3588 Jetson 报错"), title("Jetson RK3588 PP-YOLOE error")),
    "another complaint": (title("视频标注工具"), title("视频标注工具导入后黑屏，声音有杂音")),
    "one title, two errors": (
        error("KeyError: 'num_seg'", title="PP-TSM 导出静态图失败"),
        error("KeyError: 'backbone_name'", title="PP-TSM 导出静态图失败"),
    ),
}


@pytest.mark.parametrize(("old", "new"), DUPLICATES.values(), ids=DUPLICATES)
def test_a_duplicate_is_sure_and_says_why(index, old, new):
    index.put([thread(1, old)])
    [related] = find(index, new)
    assert related.sure
    assert related.reasons


@pytest.mark.parametrize(("old", "new"), LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_is_never_sure(index, old, new):
    index.put([thread(1, old)])
    assert not any(related.sure for related in find(index, new))


def test_only_what_others_opened_earlier_counts(index):
    text, day = error("KeyError: 'num_seg'"), [datetime(2024, 1, number, tzinfo=UTC) for number in (1, 2, 3)]
    index.put(
        [
            thread(9, text, created_at=day[0]),
            thread(1, text, created_at=day[0], author="mei"),
            thread(2, text, created_at=day[2]),
            thread(3, text, created_at=day[1]),
            thread(7, text, created_at=day[1]),
            thread(4, text),
            thread(8, text),
        ]
    )
    assert {found.number for found in find(index, text, number=5, author="Mei", created_at=day[1])} == {9, 3, 4}
    assert {found.number for found in find(index, text, number=4, author="mei")} == {2, 3}


def test_of_several_duplicates_a_solved_one_is_first_and_an_unanswered_one_last(index):
    text, fix = error("KeyError: 'num_seg'"), PastComment(author="li", body="升级到2.2就好了", url="https://a/fix")
    index.put([thread(1, text, comments=(fix,)), thread(2, text), thread(3, text, comments=())])
    assert [(found.number, found.unanswered) for found in find(index, text)] == [(1, False), (2, False), (3, True)]


@pytest.mark.parametrize(
    ("solved", "repeated"),
    [
        (error("KeyError: 'num_seg'", title="PP-TSM 导出失败"), error("KeyError: 'num_seg'", title="Export stops")),
        (title("请问pdz怎么转pdmodel？"), title("如何把pdz文件转为pdmodel")),
    ],
    ids=["an error", "a question"],
)
def test_fifty_open_duplicates_do_not_crowd_out_the_solved_one(index, solved, repeated):
    fix = PastComment(author="reporter", body="升级到2.2就好了", url="https://a/fix")
    index.put([thread(number, title(f"Note {number}")) for number in range(100, 3000)])
    index.put([thread(number, repeated) for number in range(2, 52)])
    index.put([thread(1, solved, author="reporter", comments=(fix,))])
    assert find(index, repeated)[0].fix.url == fix.url


@pytest.mark.parametrize("text", ['title:* AND (a OR "b', "a^9999 ~ [1 TO *] \\ /.*/", "\ud83d", "的", ""])
def test_a_reporters_text_is_never_query_syntax(index, text):
    index.put([thread(1, title("显存泄漏"))])
    assert find(index, title(text)) == ()


def test_an_entry_keeps_no_secret():
    secret = "ghp_" + "a1" * 18
    entry = thread(1, error(f"ValueError: bad key {secret}", title=f"Login with {secret} fails"))
    assert "a1a1" not in entry.model_dump_json()


def test_terms_join_spellings_and_languages():
    assert terms_of("请问 PP-OCRv3 的显存泄露怎么办？") == terms_of("ppocrv3: VRAM leaks") != []
    assert terms_of("ctc_decoders", with_parts=True)[1:] == terms_of("ctc 解码")[:1] + terms_of("decoders")
