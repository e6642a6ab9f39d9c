"""Rules in a repository's `.github/paddle-triage/`."""

import pytest

from bot.cli.check.github import probe_github
from bot.github.settings import load_settings
from tests.cli.replay.history import crash

pytestmark = pytest.mark.slow

FOLDER = ".github/paddle-triage"
ERROR = crash("RuntimeError: the glyph atlas is sealed")


def family(advice="先解封图集。", when="error = 'atlas is sealed'"):
    return f"""
title.zh = "图集已封存"
[[when]]
{when}
[[checks]]
id = "unseal"
zh = '''{advice}'''
[examples]
match = ['RuntimeError: the atlas is sealed']
no_match = ['RuntimeError: the atlas is empty']
"""


def test_a_rule_in_chinese_alone_answers_in_its_repository_and_in_no_other(github, repo, update):
    repo.files[f"{FOLDER}/atlas-sealed/family.toml"] = family()
    here, elsewhere = repo.open_issue("报错", ERROR), github.repository("acme/other").open_issue("报错", ERROR)
    update(here)
    update(elsewhere)
    assert "先解封图集。" in here.answers[0].body
    assert list(here.labels) == ["triage/atlas-sealed"]
    assert not elsewhere.answers


@pytest.mark.parametrize(("muted", "shown"), [("", True), ("old-paddle-on-numpy-2", False)])
def test_a_muted_conflict_is_left_out_of_another_rules_answer(repo, start, update, muted, shown):
    repo.files[f"{FOLDER}/atlas-sealed/family.toml"] = family()
    issue = repo.open_issue("报错", f"paddlepaddle==2.4.2\nnumpy==2.1.0\n{ERROR}")
    update(issue, start(muted_rules=lambda repository: frozenset({muted})))
    reply = issue.answers[0].body
    assert ("先解封图集。" in reply, "numpy" in reply.lower()) == (True, shown)


def test_a_pattern_is_added_to_a_built_in_family(github, repo, update):
    repo.files[f"{FOLDER}/gpu-out-of-memory/family.toml"] = """
        extends = true
        when = { error = 'atlas is sealed' }
        examples = { match = ['RuntimeError: the atlas is sealed'], no_match = ['RuntimeError: the atlas is empty'] }
    """
    added = repo.open_issue("Stops", ERROR)
    built_in = repo.open_issue("Stops", crash("MemoryError: Out of memory error on GPU 0. Cannot allocate 2GB memory"))
    elsewhere = github.repository("acme/other").open_issue("Stops", ERROR)
    for issue in (added, built_in, elsewhere):
        update(issue)
    assert list(added.labels) == list(built_in.labels) == ["triage/gpu-out-of-memory"]
    assert not elsewhere.answers


def test_a_command_sees_a_changed_rule_and_an_unchanged_folder_is_not_read_again(github, repo, update):
    path = f"{FOLDER}/atlas-sealed/family.toml"
    repo.files[path] = family()
    issue = repo.open_issue("报错", ERROR)
    update(issue)
    issue.comment("/diagnose")
    update(issue)
    assert sum(request.path.endswith(path) for request in github.requests) == 1

    repo.files[path] = family("改用新的图集。")
    issue.comment("/diagnose")
    update(issue)
    assert "改用新的图集。" in issue.answers[-1].body


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("title = ", "expected"),
        (family().encode("gb18030"), "is not UTF-8"),
        (family("{% for a in operator %}{{ a }}{% endfor %}"), "but no `for`"),
        (family("{{ 'a' * 99999999999 }}"), "but no `*`"),
        (family("{{ 9 ** 9 ** 9 }}"), "but no `**`"),
        (family("{{ operator | center(99999999999) }}"), "but no filter `center`"),
        (family("{{ operator.ljust(99999999999) }}"), "but no `call`"),
        (family("{{ " + "(" * 450 + "1" + ")" * 450 + " }}"), "is nested too deeply"),
        (family(when="error = 'atlas'\ntest = \"'%99999999999d' % 1\""), "when[0].test"),
        (family().replace('id = "unseal"', 'id = "a"\ninstall = "{{ 9 ** 9 }}"'), "checks[0].install"),
        (family("<!-- paddle-triage:v1 -->"), "may not hold an HTML comment"),
        (family("封" * 1001), "is over 1000 characters"),
        (family(when="error = 'atlas.{1,900}sealed'"), "its patterns are too large"),
        (family(when=f"error = {['atlas'] * 21}"), "has over 20 patterns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_is_named_and_left_out_while_the_rest_works(repo, update, caplog, text, problem):
    repo.files[f"{FOLDER}/a-bad-one/family.toml"] = text
    repo.files[f"{FOLDER}/atlas-sealed/family.toml"] = family()
    issue = repo.open_issue("报错", ERROR)
    update(issue)
    assert list(issue.labels) == ["triage/atlas-sealed"]
    assert f"{FOLDER}/a-bad-one/family.toml" in caplog.text
    assert problem in caplog.text


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({f"atlas/cause-{number}.toml": "" for number in range(51)}, "has over 50 rule files"),
        ({"atlas/family.toml": "#" * 20_000}, "is over 16 KiB"),
    ],
)
def test_a_folder_past_the_limits_is_refused_before_its_files_are_read(github, repo, update, caplog, files, problem):
    repo.files |= {f"{FOLDER}/{path}": text for path, text in files.items()}
    issue = repo.open_issue("Import fails", crash("ModuleNotFoundError: No module named 'paddle.fluid'"))
    update(issue)
    assert "triage/api-removed" in issue.labels
    assert problem in caplog.text
    assert not [request for request in github.requests if "/atlas/" in request.path]


def test_check_names_a_file_that_is_skipped_and_knows_the_repositorys_ids(repo, configure, catalog):
    repo.files[f"{FOLDER}/atlas-sealed/family.toml"] = family()
    repo.files[f"{FOLDER}/other/family.toml.txt"] = family()
    repo.files[f"{FOLDER}.toml"] = 'disabled_rules = ["atlas-sealed"]'
    configure()
    warnings = [probe.detail for probe in probe_github(load_settings(), [repo.name], catalog) if probe.status == "warn"]
    assert [warning.split(": ")[1] for warning in warnings if FOLDER in warning] == [f"{FOLDER}/other/family.toml.txt"]
