"""Which problems rise, and what is said of them."""

import pytest

from tests.cli.inbox.records import SEALED, date_of, opened, trace, wave

pytestmark = pytest.mark.slow

CHECK = {"file": "/home/mei/ocr/ppocr/utils/check.py", "function": "check_version"}
MESSAGES = ["ValueError: no model file in the folder", "KeyError: 'atlas_rows'", "TypeError: the version is no string"]
SHAPES = "ValueError: Broadcast dimension mismatch. Operands could not be broadcast with X = [{}, 3] and Y = [4, 7]."


def reports(bodies):
    return [opened(number, 30 - number, body) for number, body in enumerate(bodies, 1)]


def test_three_people_open_or_closed_with_the_date_the_versions_and_the_place(inbox):
    facts = "paddlepaddle==3.0.0\npaddleocr==2.10.0"
    records = [*wave(ages=(30, 20), facts=facts, **CHECK), opened(3, 10, trace(SEALED), closed=9)]
    [item] = inbox(records, "rising")
    assert (item["issues"], item["error"], item["since"]) == ([1, 2, 3], SEALED, date_of(30))
    assert item["versions"] == {"Paddle": "3.0.0", "PaddleOCR": "2.10.0"}
    assert item["place"] == "check.py:check_version"
    for detail in (date_of(30), "Paddle 3.0.0", "PaddleOCR 2.10.0", "check.py:check_version"):
        assert detail in item["why"]


@pytest.mark.parametrize(
    ("versions", "shared"), [(("2.5.0", "2.5.1", "2.5.2"), {"Paddle": "2.5"}), (("2.4.2", "2.6.1", "3.0.0"), {})]
)
def test_versions_that_differ_are_not_called_shared(inbox, versions, shared):
    [item] = inbox(reports(trace(SEALED, facts=f"paddlepaddle=={version}") for version in versions), "rising")
    assert item["versions"] == shared


def test_people_count_and_not_reports(numbers):
    assert numbers([*wave(ages=(30, 20)), opened(3, 10, trace(SEALED), author="USER1")], "rising") == []


def test_only_the_last_sixty_days_count(numbers):
    assert numbers(wave(ages=(59, 20, 10)), "rising") == [[1, 2, 3]]
    assert numbers(wave(ages=(61, 20, 10)), "rising") == []


def test_what_was_common_before_does_not_rise(numbers):
    assert numbers(wave(ages=(300, 200, 100, 30, 20, 10)), "rising") == []
    assert numbers(wave(ages=(200, 30, 20, 10)), "rising") == [[2, 3, 4]]


def test_one_function_of_the_repository_joins_several_messages(numbers):
    bodies = [*(trace(message, **CHECK) for message in MESSAGES), *[trace(MESSAGES[1])] * 2]
    assert numbers(reports(bodies[:3]), "rising") == [[1, 2, 3]]
    assert numbers(reports(bodies), "rising") == [[1, 2, 3, 4, 5]]


def test_a_function_in_which_people_failed_before_joins_nothing(numbers):
    earlier = wave(first=10, ages=(200, 100), **CHECK)
    assert numbers([*earlier, *reports(trace(message, **CHECK) for message in MESSAGES)], "rising") == []


@pytest.mark.parametrize(
    ("file", "function"),
    [
        ("/usr/lib/python3.10/site-packages/yaml/loader.py", "load"),
        ("/usr/lib/python3.10/site-packages/paddle/tensor/math.py", "add"),
        ("/srv/ocr/ppocr/modeling/resnet.py", "forward"),
        ("tools/infer.py", "infer"),
    ],
)
def test_a_library_or_a_function_that_runs_everything_joins_nothing(numbers, file, function):
    assert numbers(reports(trace(message, file, function) for message in MESSAGES), "rising") == []


@pytest.mark.parametrize("error", ["Segmentation fault (core dumped)", "IndexError: list index out of range"])
def test_a_bare_error_from_unrelated_places_does_not_rise(numbers, error):
    assert numbers(reports(trace(error, f"ppocr/{name}.py", name) for name in ("cut", "pad", "sort")), "rising") == []
    assert numbers(reports([f"It crashes:\n```\n{error}\n```"] * 3), "rising") == []


def test_a_common_message_rises_from_one_place_or_with_the_same_numbers(numbers):
    assert numbers(wave("IndexError: list index out of range", **CHECK), "rising") == [[1, 2, 3]]
    assert numbers(wave(SHAPES.format(2)), "rising") == [[1, 2, 3]]
    assert numbers(reports(trace(SHAPES.format(size)) for size in (2, 5, 9)), "rising") == []


def test_five_at_most_and_the_largest_first(numbers):
    records = [record for n in range(1, 8) for record in wave(f"KeyError: 'atlas_{'x' * n}'", 10 * n)]
    rising = numbers([*records, *wave(ages=(9, 8, 7, 6))], "rising")
    assert (len(rising), rising[0]) == (5, [1, 2, 3, 4])
