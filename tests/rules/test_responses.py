"""The rules that ship: each is well formed, and its examples behave as it says."""

import re

import pytest

from bot.base import RESPONSES
from bot.cli.rules.examples import check_examples
from bot.diagnosis.matching import find_answer
from bot.report.reader import read_report

pytestmark = pytest.mark.slow

RULES = sorted(f"{path.parent.name}/{path.stem}" for path in RESPONSES.glob("rules/*/*.toml"))


def test_every_pattern_template_and_test_compiles(catalog):
    catalog.verify()
    assert {f"{path.parent.name}/{path.stem}" for path in catalog.paths.values()} == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_examples(catalog, rule):
    family, name = rule.split("/")
    assert check_examples(catalog, [family if name == "family" else name]).problems == []


@pytest.fixture(scope="module")
def examples(catalog):
    return [(name, read_report("", text)) for name, rule, _ in catalog.rules() for text in rule.examples.match]


def advice_for(catalog, examples, **facts):
    """All advice, in both languages, for every example as if its report had given these facts."""
    for name, report in examples:
        if any(getattr(report.environment, fact) not in (None, value) for fact, value in facts.items()):
            continue
        report = report.model_copy(update={"environment": report.environment.model_copy(update=facts)})
        if answer := find_answer(report, catalog, frozenset()):
            for step in (*(answer.causes[0].steps if answer.causes else ()), *answer.checks, *answer.folded):
                yield name, report.text, f"{step.en} {step.zh}"


@pytest.mark.parametrize(
    ("facts", "unfit", "unless_report_has"),
    [
        (
            {"os": "windows"},
            r"LD_LIBRARY_PATH|LD_PRELOAD|LD_DEBUG|\bldd\b|apt(-get)? install|/proc/|dmesg|`export ",
            r"\.so\b",
        ),
        ({"os": "macos"}, r"\bldd\b|apt(-get)? install|/proc/", r"\.so\b"),
        ({"os": "linux"}, r"\.dll\b|where\.exe|vc_redist", r"(?i)dll|WinError"),
        ({"cards": "single"}, "NCCL", "(?i)nccl"),
        ({"product": "cpp"}, r"python -|\bpip |\bnp\.|`import |\.astype|=False|=True", r"\.py\b"),
        ({"product": "serving"}, r"install paddlepaddle|run_check", r"-packages.paddle\W|pip |ERROR|No module"),
        ({"device": "npu", "gpu_model": None}, r"nvidia-smi|CUDA|NCCL|install \S*paddlepaddle-gpu", r"\A\Z"),
        ({"suite": "PaddleSpeech"}, r"resolution|pixel|[Rr]esize|图片|分辨率", r"(?i)image|ocr|structure|det|coco|图"),
        ({"paddle_version": "1.8.5"}, r"`(with )?paddle\.(utils|no_grad|amp|jit|to_tensor|device)", r"\A\Z"),
    ],
    ids=["windows", "macos", "linux", "one card", "c++", "serving", "npu", "speech", "1.x"],
)
def test_advice_fits_the_reporter(catalog, examples, facts, unfit, unless_report_has):
    advice = list(advice_for(catalog, examples, **facts))
    assert advice
    assert {
        name for name, report, text in advice if re.search(unfit, text) and not re.search(unless_report_has, report)
    } == set()


@pytest.fixture
def causes(catalog):
    return {name: cause for causes in catalog.causes.values() for name, cause in causes.items()}


def test_each_cause_has_a_source_or_a_reproduction(causes):
    assert [name for name, cause in causes.items() if not cause.sources and cause.evidence != "reproduced"] == []


def test_a_thread_is_not_documentation(causes):
    documented = {name: cause.sources for name, cause in causes.items() if cause.evidence == "documented"}
    thread = re.compile(r"/(issues|pull|discussions)/\d")
    assert [name for name, sources in documented.items() if all(map(thread.search, sources))] == []
