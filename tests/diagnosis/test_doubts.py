"""Which advice is posted unasked, and that what is given suits whoever reads it."""

import pytest
import rtoml

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.doubts import PROVEN_CHECKS
from bot.diagnosis.model import Options
from bot.report.reader import read_report
from tests.support.samples import FIRST

KILLED_QUEUE = "SystemError: (Fatal) Blocking queue is killed because the data reader raises an exception."
CRASH = "Segmentation fault (core dumped)"
ILLEGAL = "Illegal instruction (core dumped)"
NO_MEMORY = "ResourceExhaustedError: Out of memory error on GPU 0. Cannot allocate 1.2GB memory on GPU 0."
NO_PADDLE = "ModuleNotFoundError: No module named 'paddle'"
NO_WHEEL = "ERROR: No matching distribution found for seqeval"
NO_CARD = "OSError: (External) CUDA error(100), no CUDA-capable device is detected."
NO_FLUID = "ModuleNotFoundError: No module named 'paddle.fluid'"
NO_API = "AttributeError: module 'paddle.nn' has no attribute 'Linaer'"
NOT_FED = "InvalidArgumentError: The Tensor in the conv2d Op's Input Variable Input(image) is not initialized."
FLAT_LABELS = (
    "ValueError: (InvalidArgument) ShapeError: label's dimensions of AccuracyOp must be 2."
    " But received label's dimensions = 1, label's shape = [8]"
)
RESIZED = "ValueError: fc.weight receives a shape [512, 100], but the expected shape is [512, 25]."
IN_SUITE = 'Traceback (most recent call last):\n  File "/src/ppcls/arch/net.py", line 3, in build\n    make()\n'
PATCH = "```diff\n-old\n+new\n```\n"


@pytest.fixture
def diagnosis(catalog):
    return lambda text: diagnose(read_report("It fails", text), catalog, Options(language="en"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (KILLED_QUEUE, None),
        (CRASH, "checks-unproven"),
        (PATCH + KILLED_QUEUE, "possible-bug"),
        (NO_FLUID, None),
        (PATCH + NO_FLUID, "possible-bug"),
        ("训练的时候显存不足", "side-error"),
    ],
)
def test_why_advice_is_held_back(diagnosis, text, reason):
    found = diagnosis(text)
    assert found.findings
    assert found.reason_against("advice") == reason


@pytest.mark.parametrize("name", FIRST)
def test_the_first_reports_are_answered_unasked(diagnosis, name):
    assert diagnosis(FIRST[name]).posted


def test_a_possible_bug_is_labeled_though_no_rule_knows_it(diagnosis):
    found = diagnosis(IN_SUITE + "NameError: name 'make' is not defined")
    assert [label.name for label in found.labels] == ["triage/possible-bug"]


def test_the_proven_checks_exist(catalog):
    for family, checks in rtoml.load(PROVEN_CHECKS).items():
        assert set(checks) <= {check.id for check in catalog.families[family].checks}


@pytest.mark.parametrize(
    ("shown", "error", "left_out", "given"),
    [
        ("PaddleClas, with mixup in the yaml.\n", FLAT_LABELS, "label.reshape", "TopkAcc"),
        (IN_SUITE, KILLED_QUEUE, "dataset[i]", "label file"),
        (IN_SUITE, NO_API, "Install the Paddle release", "Update the suite"),
        ("I set mp_degree=4.\n", RESIZED, "skip_mismatch", "kind of model"),
        ("The Android demo closes.\n", CRASH, "python -", "official example"),
        ("My C# program dies.\n", CRASH, "python -", "official example"),
        ("It runs on an RK3588.\n", ILLEGAL, "AVX", "On ARM"),
        ("Jetson Nano\n", NO_CARD, "nvidia-smi", "CPU"),
        ("I run it on the CPU.\n", NO_CARD, "CUDA_VISIBLE_DEVICES", "CPU package"),
        ("Getting requirements to build wheel ... error\n", NO_PADDLE, "pip show", "--no-build-isolation"),
        ("WARNING: mirror.example.com is not a trusted or secure host\n", NO_WHEEL, "PyPI page", "--trusted-host"),
        ("Looking in links: https://example.com/wheels.html\n", NO_WHEEL, "PyPI page", "page of wheels"),
        ("I already tried downgrading.\n", NO_FLUID, "go back to Paddle", "Port"),
        ("```\nnet = paddle.jit.to_static(net)\n```\n", NOT_FED, "exe.run", "Later releases"),
    ],
)
def test_a_step_makes_way_for_one_that_its_reader_can_take(diagnosis, shown, error, left_out, given):
    assert left_out in diagnosis(error).reply
    reply = diagnosis(shown + error).reply
    assert left_out not in reply
    assert given in reply


def test_only_training_gets_advice_on_the_loss(diagnosis):
    error = "There is no other process.\n" + NO_MEMORY
    assert "float(loss)" in diagnosis("It fails in training. " + error).reply
    assert "float(loss)" not in diagnosis(error).reply
