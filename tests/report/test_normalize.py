"""The variable parts of an error, and the fingerprints that users have stored."""

import pytest

from bot.report.errors.fingerprint import fingerprint
from bot.report.errors.normalize import normalize, variables_in
from bot.report.reader import read_report


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("cannot open /home/李四/my data/a.txt", "v1:8576adfa36c0"),
        ("dims [2, -1] and (3, 4) differ at 0x7f12 [Hint: Expected a == b.]", "v1:b0062b864f1d"),
        ("CUDA error(700), cannot allocate 1.5GB", "v1:f5302a8d7d6a"),
        ("[Hint: alone]", "v1:1b9ec9d282c8"),
    ],
)
def test_a_fingerprint_keeps_its_released_value(message, expected):
    assert fingerprint("OSError", "mul", message) == expected


def test_a_fingerprint_is_of_the_whole_message_though_that_is_shown_cut():
    message = "cannot open " + "/数据集" * 100 + "/a.txt at all"
    signature = read_report("", f"OSError: {message}").signature
    assert signature.fingerprint == fingerprint("OSError", None, message)
    assert signature.fingerprint != fingerprint("OSError", None, signature.message)


def test_variables_are_replaced_in_the_order_given():
    assert normalize("got [2, 3] at 0x7f", {"address": "A", "shape": "S", "number": "N"}) == "got S at A"
    assert normalize("got [2, 3]", {"number": "N", "shape": "S"}) == "got [N, N]"


def test_of_two_variables_that_begin_together_the_first_named_counts():
    found = variables_in("conv2d 需要 1.5 or 2, error(700)", ("code", "decimal", "integer"))
    assert [(name, match[0]) for name, match in found] == [("decimal", "1.5"), ("integer", "2"), ("code", "error(700")]
