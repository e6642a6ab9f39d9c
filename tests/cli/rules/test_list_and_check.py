"""`rules list` and `rules check`."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.cli.replay.history import lines_of, run

pytestmark = pytest.mark.slow

KNOWN_ERRORS = Path(__file__).parents[3] / "docs" / "known-errors.md"
FAMILY = """
title.en = "The atlas is sealed | <b>__locked__</b> `a|b`"
title.zh = "图集已封存"
[[when]]
error = 'atlas is sealed'
[[checks]]
id = "unseal"
en = "Unseal it."
zh = "先解封。"
[examples]
match = ['RuntimeError: the atlas is sealed']
no_match = ['RuntimeError: the atlas is empty']
"""


def team_with(tmp_path, text, name="atlas-sealed"):
    (tmp_path / name).mkdir()
    (tmp_path / name / "family.toml").write_text(text, encoding="utf-8")
    return tmp_path


def test_a_file_that_is_not_read_is_named(tmp_path):
    team_with(tmp_path, "title = ")
    for name in ("family.toml.txt", "README.md", ".DS_Store"):
        (tmp_path / "atlas-sealed" / name).write_text(FAMILY, encoding="utf-8")
    skipped = [line for line in run("rules", "check", tmp_path).stdout.splitlines() if "skipped" in line]
    assert [line.partition(": ")[0] for line in skipped] == [str(tmp_path / "atlas-sealed" / "family.toml.txt")]


def test_a_repositorys_folder_is_held_to_its_limits(tmp_path):
    folder = tmp_path / ".github" / "paddle-triage"
    folder.mkdir(parents=True)
    result = run("rules", "check", team_with(folder, FAMILY.replace("Unseal it.", "Wait {{ 2 * 30 }} s.")))
    assert result.exit_code == 1
    assert "checks[0].en: a repository's rule may use values, `if` and comparisons, but no `*`" in result.stdout


def test_a_rule_is_drafted_while_another_draft_has_blanks(tmp_path):
    for number, error in enumerate(["the glyph atlas is sealed", "shard has no manifest"]):
        (report := tmp_path / f"{number}.txt").write_text(f"RuntimeError: {error}")
        assert run("rules", "new", report, "--responses", tmp_path / "rules").exit_code == 0
    assert len(list(tmp_path.glob("rules/*/family.toml"))) == 2


def test_the_page_of_known_errors_is_current():
    page = run("rules", "list", "--markdown").stdout
    assert KNOWN_ERRORS.read_text("utf-8") == page, "run: paddle-triage rules list --markdown > docs/known-errors.md"


def test_the_list_has_a_line_for_each_rule(catalog):
    assert sorted(line.split()[0] for line in run("rules", "list").stdout.splitlines()) == sorted(catalog.paths)


def test_json_tells_a_teams_rules_from_ours(tmp_path, catalog):
    families = lines_of(run("rules", "list", "--json", "--responses", team_with(tmp_path, FAMILY, "nan-inf")))
    assert [(family["id"], family["title"]["zh"]) for family in families if not family["built_in"]] == [
        ("nan-inf", "图集已封存")
    ]
    assert {cause["id"]: cause["evidence"] for family in families for cause in family["causes"]} == {
        name: cause.evidence for causes in catalog.causes.values() for name, cause in causes.items()
    }


def test_a_title_cannot_break_the_table(tmp_path):
    page = run("rules", "list", "--markdown", "--responses", team_with(tmp_path, FAMILY)).stdout
    cell = "<td>The atlas is sealed | &lt;b&gt;__locked__&lt;/b&gt; <code>a|b</code></td>"
    assert cell in MarkdownIt().enable("table").render(page)


def test_sound_rules_are_counted(few_rules):
    result = run("rules", "check")
    assert result.exit_code == 0, result.stdout
    assert result.stdout.startswith(f"No faults in {len(list(few_rules.glob('*/*.toml')))} rules")


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("error = 'atlas", "error = '(?=atlas", "when[0].error[0]: bad pattern"),
        ("error =", "eror =", "when[0].eror: unknown key; did you mean `error`?"),
        ("先解封。", "{{ atlas }}", "checks[0].zh: `atlas` is neither"),
        ("Unseal it.", "{% if %}", "checks[0].en: broken template"),
        ("the atlas is sealed']", "the atlas is open']", "examples.match[0]: gets no finding"),
        ("is empty", "is sealed", "examples.no_match[0]: matches"),
        ("[examples]", "[examples", "line 10"),
    ],
)
def test_a_fault_names_its_file_and_field(tmp_path, few_rules, right, wrong, fault):
    result = run("rules", "check", team_with(tmp_path, FAMILY.replace(right, wrong)))
    assert result.exit_code == 1
    prefix = f"{tmp_path / 'atlas-sealed' / 'family.toml'}: "
    assert any(line.startswith(prefix) and fault in line for line in result.stdout.splitlines()), result.stdout


def test_a_teams_rule_that_captures_our_examples_is_noted(tmp_path, few_rules):
    greedy = FAMILY.replace("'atlas is sealed'", "'atlas is sealed|CUBLAS_STATUS'")
    result = run("rules", "check", env={"TRIAGE_RESPONSES": str(team_with(tmp_path, greedy))})
    assert result.exit_code == 0
    assert f"note: {few_rules / 'cublas-failure' / 'family.toml'}: examples.match[" in result.stdout
    assert f"is captured by `atlas-sealed` ({tmp_path}" in result.stdout


def test_a_missing_folder_is_a_fault(tmp_path):
    result = run("rules", "check", tmp_path / "missing")
    assert result.exit_code == 1
    assert "is not a folder of rules" in result.stdout
