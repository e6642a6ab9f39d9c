"""The rule format, through a team's folder: conditions, templates, and the faults that loading names."""

import pytest

from bot.cli.rules.examples import check_examples
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import FIXED_LABELS, Options
from bot.report.reader import read_report
from bot.rules.catalog import LABEL_IDS, RuleError, load_catalog

pytestmark = pytest.mark.slow

ERROR = "OSError: licence for widget expired"
EXAMPLES = f'[examples]\nmatch = ["{ERROR}"]\nno_match = ["KeyError: 1"]\n'
FAMILY = f"""
title = {{ en = "The licence expired", zh = "许可证已过期" }}
when.error = 'licence for (?P<product>\\w+) expired'
[[checks]]
id = "renew"
tried = 'renew'
en = "Renew {{{{ product }}}}."
zh = "续期 {{{{ product }}}}。"
{EXAMPLES}"""


def cause(when, step="Wait.", extra=""):
    return f"""
summary = "The clock is wrong"
evidence = "inferred"
cause = {{ en = "the clock is wrong.", zh = "时间不对。" }}
when = {{ {when} }}
steps = [{{ en = '''{step}''', zh = "等待。" }}]
{extra}
{EXAMPLES}"""


@pytest.fixture
def load(tmp_path):
    def load(files):
        for name, text in ({"licence/family.toml": FAMILY} | files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return load_catalog(tmp_path)

    return load


def test_a_teams_family_wins_whatever_its_priority(load):
    family = "priority = -9" + FAMILY.replace("'licence for", "'bad_alloc|licence for")
    report = read_report("", "MemoryError: std::bad_alloc")
    assert diagnose(report, load({})).findings[0].family == "host-out-of-memory"
    assert diagnose(report, load({"licence/family.toml": family})).findings[0].family == "licence"


def test_a_teams_cause_wins_in_a_family_of_ours(load, catalog):
    report = read_report("", catalog.causes["tensor-not-initialized"]["gradient-clip"].examples.match[0])
    own = load({"tensor-not-initialized/clock.toml": cause("error = 'Tensor'", extra="priority = -9")})
    assert [finding.rule for finding in diagnose(report, own).findings[:2]] == ["clock", "gradient-clip"]


def test_a_stored_step_with_despite_loads(load):
    catalog = load({"licence/family.toml": FAMILY.replace("tried =", "despite = 'no-python'\ntried =")})
    assert "Renew" in run(catalog).reply


def test_no_family_may_take_the_id_of_a_fixed_label():
    assert set(LABEL_IDS) == set(FIXED_LABELS)


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("licence/font-not-found.toml", cause("error = 'licence'"), "font-not-found"),
        ("licence/nan-inf.toml", cause("error = 'licence'"), "nan-inf"),
        (
            "matting-run-from-root/family.toml",
            FAMILY.replace("when.error", "priority = 1\nwhen.error"),
            "matting-run-from-root",
        ),
    ],
    ids=["a cause with a family's id", "with an old family's id", "a family with a cause's id"],
)
def test_a_teams_rule_may_have_any_id_of_ours(load, name, text, rule):
    catalog = load({name: text})
    catalog.verify()
    assert run(catalog).findings[0].rule == rule
    assert [name for name, _, _ in catalog.rules()].count(rule) == 1


def run(catalog, facts=""):
    return diagnose(read_report("", f"{facts}\n\n{ERROR}"), catalog, Options(language="en"))


@pytest.mark.parametrize(
    ("when", "holds", "fails"),
    [
        ('os = ["linux", "macos"]', "ubuntu", "windows"),
        ('cards = "multi"', "多卡", ""),
        ('paddle = ">=2.6,<3"', "paddle 2.6", "paddle 3.0.0b1"),
        ('paddle = ">=2.6.1"', "paddle 2.6.2", "paddle 2.6"),
        ('paddle = "==3.0.0rc1"', "paddle 3.0.0-rc1", "paddle 3.0.0"),
        ('paddle = ">=2.6"', 'File "/a/site-packages/paddle/base/executor.py", line 1, in run', "paddle develop"),
        ('cuda = "<12"', "cuda 11", "cuda 12.1"),
        ('capability = ">=12"', "RTX 5090D", "RTX 4090"),
        ("gpu = 'A10'", "A10", "A100"),
        ("suite = 'PaddleOCR', suite_version = '>=3'", "paddleocr 3.1", "paddlex 3.1"),
        ("prose = 'clock'", "My clock is off", "```\nclock = 1\n```"),
        ("prose = 'clock'", "I have a clock", "I have no clock"),
        ("mentions = 'clock'", "I have no clock", "```\nclock = 1\n```"),
        ("log = 'clock'", "```\nclock = 1\n```", "My clock is off"),
        ("frames = 'a/b.py in f: g'", 'File "a\\b.py", line 1, in f\n  g()', "a/b.py in f: g"),
        ("all = [{ text = 'one' }, { text = 'two' }]", "two and one", "one"),
        ("situation = ['no-card', 'paddle-1']", "paddle 1.8.5", "paddle 2.6.2"),
        ("text = 'one', unless.text = 'two'", "one", "one two"),
        ("test = 'version(cuda_version) > version(\"11.2\")'", "cuda 11.8", ""),
        ("text = 'free (?P<free>\\S+)', test = 'size(free) < size(\"1GB\")'", "free 900MB", "free lots"),
    ],
)
@pytest.mark.filterwarnings("ignore::bot.rules.templating.TemplateWarning")
def test_conditions(load, when, holds, fails):
    catalog = load({"licence/clock.toml": cause(when)})
    assert [run(catalog, facts).findings[0].rule for facts in (holds, fails)] == ["clock", "licence"]


def test_captured_values_appear_as_code(load):
    assert "Renew `widget`." in run(load({})).reply


def test_a_check_that_was_tried_is_left_out(load):
    assert "Renew" not in run(load({}), "I already tried to renew it.").reply


def test_a_cause_whose_steps_need_an_absent_value_is_left_out(load):
    catalog = load({"licence/clock.toml": cause("error = 'expired'", "Leave {{ gpu_model }}.")})
    assert [run(catalog, facts).findings[0].rule for facts in ("V100", "")] == ["clock", "licence"]


def test_the_first_step_shown_does_not_begin_with_or(load):
    assert "\nWait a day." in run(load({"licence/clock.toml": cause("error = 'expired'", "Or wait a day.")})).reply


def test_wording_follows_the_evidence(load):
    assert "Possible cause: The clock" in run(load({"licence/clock.toml": cause("error = 'expired'")})).reply


def test_priority_and_then_more_conditions_come_first(load):
    catalog = load(
        {
            "licence/a.toml": cause("error = 'expired'"),
            "licence/b.toml": cause("error = 'expired', exception = 'OSError'"),
            "licence/c.toml": cause("error = 'expired'", extra="priority = 1"),
        }
    )
    assert [finding.rule for finding in run(catalog).findings] == ["c", "b", "a"]


def test_a_cause_whose_first_step_failed_is_only_possible(load):
    steps = "steps = [{ en = 'Set it.', zh = '校时。', done = 'ntpdate' }, "
    sure = cause("error = 'expired'", extra="sources = ['https://example.com/a']").replace("inferred", "documented")
    catalog = load({"licence/clock.toml": sure.replace("steps = [", steps)})
    assert "Likely cause: The clock is wrong. ([source](https://example.com/a))" in run(catalog).reply
    after = run(catalog, "```\n$ ntpdate pool\n```").reply
    assert "Possible cause" in after
    assert "Set it." not in after


def test_a_teams_step_is_not_vetted_by_its_wording(load):
    catalog = load({"licence/clock.toml": cause("error = 'expired'", "Run `paddle.utils.run_check()`.")})
    assert "run_check" in run(catalog, "paddle 1.8.5").reply


def test_a_teams_rule_replaces_ours_by_id(load):
    catalog = load({"tensor-not-initialized/gradient-clip.toml": cause("error = 'x'")})
    assert catalog.causes["tensor-not-initialized"]["gradient-clip"].summary == "The clock is wrong"
    assert "evaluator-not-reset" in catalog.causes["tensor-not-initialized"]


def test_a_teams_family_may_lack_what_our_causes_in_it_refer_to(load, catalog):
    replaced = load({f"{family_id}/family.toml": FAMILY for family_id in catalog.families})
    replaced.verify()
    assert "evaluator-not-reset" in replaced.causes["tensor-not-initialized"]
    assert check_examples(replaced, {"evaluator-not-reset"}).problems == []
    assert run(replaced).outcome == "answer"


def test_a_file_saved_on_windows_loads(load):
    assert run(load({"licence/family.toml": "\ufeff" + FAMILY.replace("\n", "\r\n")})).outcome == "answer"


def test_templates_cannot_reach_python(load):
    catalog = load({"licence/clock.toml": cause("error = 'expired'", "{{ product.__class__.__mro__ }}")})
    with pytest.warns(UserWarning, match="SecurityError"):
        assert run(catalog).findings[0].rule == "licence"


def test_a_template_that_fails_on_an_example_is_a_fault(load):
    catalog = load({"licence/family.toml": FAMILY.replace("Renew {{ product }}", "Renew {{ 1 / product | int }}")})
    (fault,) = check_examples(catalog, ["licence"]).problems
    assert "fails with ZeroDivisionError" in fault.problem


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("licence/clock.toml", "when = [", "clock.toml: "),
        ("licence/clock.toml", cause("eror = 'a'"), "clock.toml: when[0].eror: unknown key; did you mean `error`?"),
        ("licence/clock.toml", cause("error = '(?<=a)b'"), "when[0].error[0]: bad pattern"),
        ("licence/clock.toml", cause("error = 'a|'"), "matches an empty text"),
        ("licence/clock.toml", cause("paddle = '2.6'"), "when[0].paddle: "),
        ("licence/clock.toml", cause("situation = 'moon'"), "when[0].situation: no situation is called `moon`"),
        ("licence/clock.toml", cause("test = 'a +'"), "when[0].test: broken template"),
        ("licence/clock.toml", cause("error = 'a'", "{{ prodcut }}"), "steps[0].en: `prodcut` is neither"),
        ("licence/clock.toml", cause("error = 'a'", "{{ product | lowr }}"), "steps[0].en: broken template"),
        ("licence/clock.toml", cause("error = 'a'", "`pip install {{ product }}`"), "next to backticks"),
        ("licence/clock.toml", cause("error = 'a'").replace("等待。", ""), "steps[0].zh: is empty"),
        ("licence/clock.toml", cause("error = 'a'", extra="hides = ['x']"), "hides: the family has no check `x`"),
        ("licence/clock.toml", cause("error = 'a'").replace("inferred", "confirmed"), "needs `sources`"),
        ("licence/Clock 2.toml", cause("error = 'a'"), "cannot be an id"),
        ("nan-inf/nan-inf.toml", cause("error = 'a'"), "is taken by"),
        ("other/clock.toml", cause("error = 'a'"), "no family is called `other`"),
        ("clock.toml", cause("error = 'a'"), "belongs in its family's folder"),
        ("needs-info/family.toml", FAMILY, "cannot name a label"),
    ],
)
def test_faults_name_the_file_and_the_field(load, name, text, fault):
    with pytest.raises(RuleError) as caught:
        load({name: text})
    assert [fault in str(problem) and problem.file.match(name) for problem in caught.value.problems] == [True]


def test_a_rule_that_captures_anothers_example_is_named(load):
    catalog = load(
        {
            "licence/clock.toml": cause("error = 'expired'"),
            "licence/greedy.toml": cause("error = 'licence'", extra="priority = 1"),
        }
    )
    (fault,) = check_examples(catalog, ["clock"]).problems
    assert (fault.field, fault.problem.split(" (")[0]) == ("examples.match[0]", "is captured by `greedy`")
