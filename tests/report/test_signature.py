"""Finding the root error in each of Paddle's layouts, and among others."""

import json
import textwrap
from copy import deepcopy

import pytest

from bot.report.errors.finder import find_errors
from bot.report.errors.root import root_signatures
from bot.report.reader import read_report
from bot.report.text.lines import read_lines, title_line
from bot.report.text.wrapping import unwrap

STACK = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    run()\n'
QUEUE = (
    "SystemError: (Fatal) Blocking queue is killed because the data reader raises an exception.\n"
    "  [Hint: Expected killed_ != true.] (at /paddle/paddle/fluid/operators/reader/blocking_queue.h:175)"
)
LAYOUTS = {
    "1.5": (
        f"{STACK}paddle.fluid.core_avx.EnforceNotMet: Invoke operator mul error.\nPython Callstacks:\n"
        '  File "net.py", line 3, in build\n    y = fc(x)\nC++ Callstacks:\nWidths differ.\n'
        "Check X. at [/paddle/paddle/fluid/operators/mul_op.cc:55]\nPaddlePaddle Call Stacks:\n"
        "0       0x7f0000000000p paddle::operators::MulOp::InferShape() + 1",
        ("EnforceNotMet", "mul", "Widths differ. Check X."),
    ),
    "1.8": (
        f"{STACK}paddle.fluid.core_avx.EnforceNotMet: \n\n----\nC++ Call Stacks (More useful to developers):\n----\n"
        "0   paddle::platform::EnforceNotMet::EnforceNotMet()\n\n----\nError Message Summary:\n----\n"
        "InvalidArgumentError: Widths differ.\n  [Hint: Expected a == b.] at (/paddle/mul_op.cc:83)\n"
        "  [operator < mul > error]",
        ("EnforceNotMet", "mul", "Widths differ. [Hint: Expected a == b.]"),
    ),
    "2.x static": (
        f'{STACK}ValueError: In user code:\n\n    File "net.py", line 3, in build\n      y = fc(x)\n\n'
        "    InvalidArgumentError: Widths differ. (at /paddle/binary.cc:9)\n      [operator < matmul_v2 > error]",
        ("ValueError", "matmul_v2", "Widths differ."),
    ),
    "2.x dynamic": (
        f"{STACK}ValueError: (InvalidArgument) Widths differ. (at ..\\paddle\\phi\\binary.cc:9)",
        ("ValueError", None, "(InvalidArgument) Widths differ."),
    ),
    "out of memory": (
        f"{STACK}MemoryError: \n\n----\nC++ Traceback (most recent call last):\n----\n0   paddle::memory::Alloc()\n\n"
        "----\nError Message Summary:\n----\nResourceExhaustedError: \n\nOut of memory error on GPU 0.\n\n"
        "1. If yes, please stop them.\n (at /paddle/cuda_allocator.cc:86)",
        ("MemoryError", None, "Out of memory error on GPU 0. 1. If yes, please stop them."),
    ),
    "C++ program": (
        "terminate called after throwing an instance of 'phi::enforce::EnforceNotMet'\n"
        "  what():  (NotFound) Cannot open file a.pdmodel. (at /paddle/predictor.cc:1)\nAborted (core dumped)",
        ("EnforceNotMet", None, "(NotFound) Cannot open file a.pdmodel."),
    ),
    "notebook": (
        "-----\nKeyError                 Traceback (most recent call last)\nCell In[3], line 2\n      1 try:\n"
        "----> 2 f()\n      3 except ImportError:\n\nFile ~/a.py:4, in f()\n----> 4 d['x']\n\nKeyError: 'x'",
        ("KeyError", None, "'x'"),
    ),
    "class with another ending": (
        f"{STACK}pkg_resources.DistributionNotFound: The 'six' distribution was not found",
        ("DistributionNotFound", None, "The 'six' distribution was not found"),
    ),
}


def read(text, title=""):
    signature = read_report(title, text).signature
    return signature and (signature.exception, signature.operator, signature.message)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    text, expected = LAYOUTS[layout]
    assert read(text) == expected
    assert read(f"{text}\n\n{text}") == expected


@pytest.mark.parametrize("layout", ["1.5", "1.8", "2.x static", "2.x dynamic", "out of memory"])
def test_a_log_collapsed_onto_one_line(layout):
    text, expected = LAYOUTS[layout]
    assert read(" ".join(text.split())) == expected


def test_a_log_wrapped_inside_words():
    text = "ValueError: (InvalidArgument) Broadcast dimension mismatch. Operands could not be broadcast together " * 2
    wrapped = "\n".join(text[start : start + 45] for start in range(0, len(text), 45))
    assert read(wrapped) == read(text)


@pytest.mark.parametrize(
    ("text", "exception", "message"),
    [
        (f"{STACK}KeyError: 'image'\n{STACK}{QUEUE}", "SystemError", "'image'"),
        (f"{QUEUE}\n{STACK}KeyError: 'image'", "SystemError", "'image'"),
        (
            "Error: gather.cu.h:67 Assertion `i < n` failed. The index is out of bounds\n"
            f"{STACK}OSError: (External) CUDA error(719), unspecified launch failure.",
            "OSError",
            "Assertion `i < n` failed. The index is out of bounds",
        ),
        (f"{STACK}OSError: disk full\nFatalError: `Process abort signal` is detected by the", "OSError", "disk full"),
        (f"{STACK}OSError: disk full\nERROR 2021-06-03 13:59:11,065 launch.py:5] ABORT!!!", "OSError", "disk full"),
        (f"a.py:1: UserWarning: got ValueError: harmless\n{STACK}OSError: disk full", "OSError", "disk full"),
        (
            f"Exception ignored in: <function __del__>\n{STACK}TypeError: harmless\n{STACK}OSError: disk full",
            "OSError",
            "disk full",
        ),
        (
            f"{STACK}EOFError: cut short\n\nDuring handling of the above exception, another exception occurred:\n\n"
            f"{STACK}ValueError: unreadable",
            "ValueError",
            "cut short",
        ),
        ("try:\n    f()\nexcept ImportError:\n    print('ImportError: no')\n\nKeyError: 'a'", "KeyError", "'a'"),
        ("一运行就报 KeyError: 'a'，这是为什么？", "KeyError", "'a'"),
        ("KeyError: 'a'\nDoes anyone know why?", "KeyError", "'a'"),
        ("I get `KeyError: 'a'` when the second epoch starts", "KeyError", "'a'"),
        ("OSError: [WinError 126] 找不到指定的模块。", "OSError", "[WinError 126] 找不到指定的模块。"),
        ("OSError: cannot open D:\\项目\\a.txt", "OSError", "cannot open D:\\项目\\a.txt"),
        ("[rank1]: KeyError: 'a'\n[rank0]: KeyError: 'a'", "KeyError", "'a'"),
        ("numpy.core._ArrayMemoryError: Unable to allocate", "_ArrayMemoryError", "Unable to allocate"),
        ("KeyError: no '图片' here", "KeyError", "no '图片' here"),
        ("段错误 (核心已转储)", None, "段错误 (核心已转储)"),
        ("1 Traceback (most recent call last):\n2   File \"a.py\", line 1, in f\n3 KeyError: 'a'", "KeyError", "'a'"),
        ("12 |   File \"a.py\", line 1, in f\n13 | KeyError: 'a'", "KeyError", "'a'"),
        (json.dumps({"error": f"{STACK}KeyError: 'a'\n"}), "KeyError", "'a'"),
        ("Assertion `i < n` failed. Too big. OSError: late", None, "Assertion `i < n` failed. Too big. OSError: late"),
        (f"KeyError: DataLoader worker(0) caught KeyError with message:\n{STACK}KeyError: 'a'", "KeyError", "'a'"),
        ("W0120 16:05:09.04 43 init.cc:206] *** SIGSEGV (@0x0) received", None, "*** SIGSEGV (@0x0) received"),
        ("OSError: CUDA error(719), failure.\n\nRuntimeError: cannot save", "OSError", "CUDA error(719), failure."),
        ("训练时提示Target out of upper bound，该怎么弄？", None, "Target out of upper bound"),
        ("export gives KeyError 'Resize'", "KeyError", "'Resize'"),
        ("ppocr INFO: epoch: [1/100], loss: nanxxx", None, "loss: nanxxx"),
        ("OSError: disk full\n\nI fixed that. Now I get\n\nKeyError: 'a'", "KeyError", "'a'"),
        ("OSError: disk full\n\n解决了之后又报\n\nKeyError: 'a'", "KeyError", "'a'"),
        ("OSError: disk full\n\n重装也解决不了，还多了\n\nKeyError: 'a'", "OSError", "disk full"),
        ("1141: KeyError: 'a'", "KeyError", "'a'"),
        ("SSLError(1, 'verify failed')", "SSLError", "1, 'verify failed')"),
        ("epoch 1 done\nKilled", None, "Killed"),
    ],
)
def test_the_root_error(text, exception, message):
    assert read(text) == (exception, None, message)


def test_an_error_in_the_title_alone_gets_the_stack_in_the_body():
    signature = read_report("KeyError: 'a'", STACK).signature
    assert (signature.message, [frame.code for frame in signature.frames]) == ("'a'", ["run()"])


def test_a_title_completes_a_log_that_lost_its_first_line():
    found = read("  [Hint: Expected a == b.]\n  [operator < conv2d > error]", "ValueError: Channels differ")
    assert found == ("ValueError", "conv2d", "Channels differ")


def test_an_operators_exception_in_a_warning_line():
    text = "W1026 14:48:36.13 19 operator.cc:206] mul raises an exception dnnl::error, could not create"
    assert read(text) == (None, "mul", "mul raises an exception dnnl::error, could not create")


def test_a_title_that_begins_with_the_summarys_heading():
    assert read("", "Error Message Summary: ------ ValueError: bad") == ("ValueError", None, "bad")


def test_frames_come_from_all_of_the_errors_stacks():
    frames = read_report("", LAYOUTS["1.5"][0]).signature.frames
    assert [frame.function for frame in frames] == ["<module>", "build", "paddle::operators::MulOp::InferShape"]


def test_a_comment_supplies_a_missing_error_but_replaces_none():
    assert read_report("报错了", "", ["KeyError: 'a'"]).signature.exception == "KeyError"
    assert read_report("报错了", "OSError: disk full", ["KeyError: 'a'"]).signature.exception == "OSError"


def test_a_commands_log_replaces_the_error_and_keeps_the_facts():
    report = read_report("OSError: disk full", "paddle 2.6.1\nOSError: disk full", log="KeyError: 'a'")
    assert (report.signature.exception, report.environment.paddle_version) == ("KeyError", "2.6.1")


def test_long_lines_that_open_a_fence_are_not_taken_for_wrapped_ones():
    assert read(f"```a{'x' * 76}\n\n```b{'x' * 76}\n\nKeyError: 'a'") == ("KeyError", None, "'a'")


def test_a_long_message_is_cut():
    assert len(read("ValueError: " + "word " * 500)[2]) in (299, 300)


def fingerprint(text):
    return read_report("", textwrap.dedent(text)).signature.fingerprint


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("OSError: cannot open /home/a/models/m.pdmodel", "OSError: cannot open D:\\work\\m.pdmodel"),
        ("ValueError: bad (at /paddle/op.cc:12)", "ValueError: bad (at ..\\paddle\\op.cc:345)"),
        ("MemoryError: cannot allocate 1.5GB at 0x7f12", "MemoryError: cannot allocate 300.25MB at 0xab34cd"),
        ("ValueError: shapes [1, 3] and [2]", "ValueError: shapes [8, 3, 224] and [-1, 5]"),
    ],
)
def test_the_fingerprint_ignores_the_machine(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("OSError: (External) CUBLAS error(7).", "OSError: (External) CUBLAS error(15)."),
        ("KeyError: 'image'", "KeyError: 'label'"),
        ("ImportError: No module named 'a'", "ImportError: No module named 'b'"),
    ],
)
def test_the_fingerprint_tells_errors_apart(one, other):
    assert fingerprint(one) != fingerprint(other)


def test_finding_errors_and_choosing_the_root_change_no_input():
    lines = read_lines(f"{STACK}it says KeyError")
    lines_before = list(lines)
    found = find_errors(lines)
    (title,) = find_errors([title_line("KeyError: 'a'")]).errors
    named = find_errors(read_lines(f"{STACK}KeyError:")).errors
    errors_before = deepcopy([title, named])
    assert root_signatures(named, title, [])[0].frames
    assert (lines, [title, named]) == (lines_before, errors_before)
    assert found.lines != lines


@pytest.mark.parametrize("path", [r"D:\_work\.venv\a.txt", r"C:\lib\paddle\__init__.py", r"\\server\data\(old)"])
def test_a_windows_path_is_not_taken_for_markdown_escapes(path):
    assert read(f"OSError: cannot open {path}")[2] == f"cannot open {path}"


def test_the_rows_of_a_table_are_not_joined():
    rows = [
        "-" * 46,
        "numpy            1.23.5            conda-forge",
        "scipy            1.10.1            conda-forge",
        "six",
    ]
    assert unwrap(rows) == rows
