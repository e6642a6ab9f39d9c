"""The rules that ship: each is well formed, and its examples behave as it says."""

import re

import pytest

from bot.base import RESPONSES
from bot.diagnosis.examples import check_examples
from bot.diagnosis.matching import find_answer
from bot.report.reader import read_report

RULES = sorted(
    f"{path.parent.name}/{path.stem}" for path in RESPONSES.glob("*/*.toml") if path.parent.name != "templates"
)


def test_every_pattern_template_and_test_compiles(catalog):
    catalog.verify()
    assert {f"{path.parent.name}/{path.stem}" for path in catalog.paths.values()} == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_examples(catalog, rule):
    family, name = rule.split("/")
    assert [str(fault) for fault in check_examples(catalog, [family if name == "family" else name])] == []


def advice_for(catalog, **facts):
    """All advice, in both languages, for every example as if its report had given these facts."""
    for family_id, family in catalog.families.items():
        for name, rule in {family_id: family, **catalog.causes[family_id]}.items():
            for example in rule.examples.match:
                report = read_report("", example)
                if any(getattr(report.environment, fact) not in (None, value) for fact, value in facts.items()):
                    continue
                report = report.model_copy(update={"environment": report.environment.model_copy(update=facts)})
                if answer := find_answer(report, catalog, frozenset()):
                    for step in (*(answer.causes[0].steps if answer.causes else ()), *answer.checks, *answer.folded):
                        yield name, answer.given.signature.text, f"{step.en} {step.zh}"


@pytest.mark.parametrize(
    ("facts", "unfit", "unless_error_has"),
    [
        (
            {"os": "windows"},
            r"LD_LIBRARY_PATH|LD_PRELOAD|LD_DEBUG|\bldd\b|apt(-get)? install|/proc/|dmesg|`export ",
            r"\.so\b",
        ),
        ({"os": "macos"}, r"\bldd\b|apt(-get)? install|/proc/", r"\.so\b"),
        ({"os": "linux"}, r"\.dll\b|where\.exe|vc_redist", r"(?i)dll|WinError"),
        ({"cards": "single"}, "NCCL", "(?i)nccl"),
    ],
)
def test_advice_fits_the_system_and_the_cards(catalog, facts, unfit, unless_error_has):
    advice = list(advice_for(catalog, **facts))
    assert advice
    assert {
        name for name, error, text in advice if re.search(unfit, text) and not re.search(unless_error_has, error)
    } == set()


def test_each_cause_has_a_source_or_a_reproduction(catalog):
    causes = {name: cause for causes in catalog.causes.values() for name, cause in causes.items()}
    assert [name for name, cause in causes.items() if not cause.sources and cause.evidence != "reproduced"] == []
