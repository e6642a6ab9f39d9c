"""`.github/paddle-triage.toml`, and TRIAGE_MODE beside it."""

import pytest

from bot.triage.config import Config, ConfigError, parse_config
from tests.triage.reports import ALL_CHECKS, CONFIG, FAMILY, KNOWN, NEEDS_INFO, NO_TEXT, QUESTION, ROOT, said


@pytest.mark.parametrize(
    ("default", "own", "comments", "labels"),
    [
        ("reply", "labels", 0, [FAMILY]),
        ("reply", "command", 0, []),
        ("reply", "dry-run", 0, []),
        ("command", "reply", 1, [FAMILY]),
        ("labels", None, 0, [FAMILY]),
        ("dry-run", "reply", 0, []),
    ],
)
def test_modes(github, repo, start, update, default, own, comments, labels):
    repo.files[CONFIG] = f'mode = "{own}"' if own else ""
    triage, issue, is_dry = start(TRIAGE_MODE=default), repo.open_issue(*KNOWN), "dry-run" in (default, own)
    update(issue, triage)
    assert (len(issue.answers), issue.labels) == (comments, labels)
    issue.comment("/diagnose")
    result = update(issue, triage)
    assert triage.is_live(repo.ref) != is_dry
    assert len(issue.answers) == (0 if is_dry else 1)
    if is_dry:
        assert github.writes == []
        assert result.summary.startswith("dry run, would comment")


def test_with_labels_only_they_follow_the_issue(repo, update):
    repo.files[CONFIG] = 'mode = "labels"'
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    assert issue.labels == [NEEDS_INFO]
    issue.comment("There is no error message")
    update(issue)
    assert issue.labels == []
    for (title, body), labels in ((KNOWN, [FAMILY]), (QUESTION, [])):
        issue.edit(title=title, body=body)
        update(issue)
        assert (issue.answers, issue.labels) == ([], labels)


def test_language_prefix_and_rules_from_a_file_saved_on_windows(repo, update):
    lines = ['\ufefflanguage = "en"', 'label_prefix = "自动/"', 'disabled_rules = ["evaluator-not-reset"]']
    repo.files[CONFIG] = "\r\n".join([*lines, ALL_CHECKS.strip()])
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", "tensor-not-initialized")], ["自动/tensor-not-initialized"])
    assert "Automatic" in issue.answers[0].body


def test_our_labels_can_be_the_repositorys_own_and_the_footer_can_link_its_faq(repo, update):
    repo.create_label("Waiting for author", "123456")
    repo.files[CONFIG] = """
        footer_link = { text = "常见问题", url = "https://example.com/faq" }
        [labels]
        needs-info = "waiting for author"
        tensor-not-initialized = "框架"
    """
    issue = repo.open_issue(*NO_TEXT)
    update(issue)
    assert issue.labels == ["Waiting for author"]
    assert " [常见问题](https://example.com/faq)</sub>" in issue.answers[0].body
    issue.edit(body=KNOWN[1])
    update(issue)
    assert (len(issue.answers), issue.labels) == (2, ["框架"])


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("app", "", 'label_prefix = "bot:"'),
        ("actions", 'label_prefix = "bot:"', ""),
        ("token", "", 'labels.tensor-not-initialized = "core"'),
        ("app", 'labels.tensor-not-initialized = "core"', ""),
    ],
)
def test_a_deleted_answer_stays_deleted_when_labels_are_renamed(repo, start, update, kind, before, after):
    repo.files[CONFIG] = before
    issue = repo.open_issue(*KNOWN)
    update(issue, start(kind))
    issue.answers[0].delete()
    repo.files[CONFIG] = after
    assert update(issue, start(kind)).summary == "nothing to do: our answer was deleted"


def test_a_removed_label_stays_off_under_a_new_prefix(repo, start, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.unlabel(FAMILY)
    repo.files[CONFIG] = 'label_prefix = "bot:"'
    assert update(issue, start()).writes == ()


def test_an_unknown_id_is_a_warning_and_the_rest_of_the_file_holds(repo, update, caplog):
    repo.files[CONFIG] = (
        ALL_CHECKS + 'disabled_rules = ["gradient-clop", "evaluator-not-reset"]\nlabels.need-info = "waiting"'
    )
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert said(issue) == [("issue", "tensor-not-initialized")]
    assert "unknown rule `gradient-clop`; did you mean `gradient-clip`?" in caplog.text
    assert "unknown label `need-info`; did you mean `needs-info`?" in caplog.text


def test_skipped_labels_and_authors(repo, update):
    repo.files[CONFIG] = 'skip_labels = ["Internal"]\nskip_authors = ["@Staff"]'
    labelled, by_staff = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN, author="staff")
    labelled.label("internal")
    assert update(labelled).summary == "nothing to do: skipped label"
    assert update(by_staff).summary == "nothing to do: skipped author"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"mode = reply", "not valid TOML.*line 1"),
        (b'mode = "dry_run"', "mode: should be .*'dry-run'"),
        (b'skip-labels = ["a"]', "did you mean `skip_labels`"),
        (b'skip_labels = "a"', "should be a list"),
        (b'[labels]\nneeds-info = "waiting"\nmode = "dry-run"', r"move mode above \[labels\]"),
        (b'labels = { needs-info = "" }', "needs-info needs a name"),
        (b'labels = { needs-info = "Help", needs-human = "help" }', "cannot share"),
        (b'labels = ["bug"]', "labels: should be a table"),
        (b'related_repositories = ["https://github.com/a/b"]', "up to 5 names"),
        (b'footer_link = "https://example.com"', "footer_link: should be { text"),
        (b'footer_link = { text = "a](b) @all", url = "https://example.com" }', "plain text"),
        (b'label_prefix = "Status/"', "Paddle's own bot"),
        (b'label_prefix = ""', "label_prefix"),
        (b'label_prefix = "%s"' % (b"x" * 40), "50 characters"),
        ("# 设置".encode("gbk"), "not UTF-8"),
        (b"a = " + b"[" * 20_000, "not valid TOML"),
        (b"#" * 70_000, "over 64 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(catalog, data, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_config(data, catalog)


def test_the_manuals_example_is_valid_and_shows_every_key(catalog):
    example = (ROOT / "docs/configuration.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    assert parse_config(example.encode(), catalog).model_fields_set == set(Config.model_fields)
