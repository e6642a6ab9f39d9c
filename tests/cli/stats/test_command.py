"""`paddle-triage stats`, on figures that `index` has rebuilt from GitHub."""

import pytest

from tests.support.indexed import Commands
from tests.triage.reports import CONFIG, KNOWN, NO_TEXT

pytestmark = pytest.mark.slow

RULE = "evaluator-not-reset"
WRONG = "/diagnose wrong", "maintainer"


def counts(line):
    return line["answers"], line["helped"], line["not_helped"], line["wrong"]


def test_each_person_counts_once_across_words_and_reactions(github, answered, database_url, tmp_path):
    commands = Commands(github, database_url, tmp_path)
    worked = answered(KNOWN, ("That worked, thanks!", "reporter")).answers[0]
    for content, by in [("+1", "Reporter"), ("+1", "li"), ("-1", "li"), ("heart", "wang"), ("+1", "other[bot]")]:
        worked.react(content, by)
    withdrawn = answered(KNOWN, WRONG).answers[0]
    withdrawn.react("-1", "maintainer")
    answered(KNOWN, ("/diagnose wrong", "stranger"))
    answered(NO_TEXT).answers[0].react("+1", "reporter")
    commands.index()
    github.requests.clear()
    stats = commands.stats("--repo", "acme/ocr")
    assert {rule: counts(line) for rule, line in stats.items()} == {RULE: (3, 1, 1, 1), "ask": (1, 1, 0, 0)}
    assert github.requests == []


def test_a_reaction_that_is_taken_back_and_an_answer_that_is_deleted_stop_counting(answered, commands):
    kept, deleted = answered(KNOWN).answers[0], answered(KNOWN).answers[0]
    kept.react("-1", "li")
    commands.index()
    assert counts(commands.stats()[RULE]) == (2, 0, 1, 0)
    kept.reactions.clear()
    deleted.delete()
    commands.index()
    assert counts(commands.stats()[RULE]) == (1, 0, 0, 0)


def test_a_pasted_marker_is_no_answer(repo, answered, commands):
    repo.open_issue(*KNOWN).comment(answered(KNOWN).answers[0].body, "stranger")
    commands.index()
    assert commands.stats()[RULE]["answers"] == 1


def test_polling_1000_answers_takes_at_most_20_requests(github, repo, answered, commands):
    first = answered(KNOWN).answers[0]
    github.record_deliveries = False
    for _ in range(999):
        repo.open_issue("", "").comment(first.body, first.author).react("-1", "li")
    for number in range(150):
        first.react("+1", f"user{number}")
    commands.index()
    assert counts(commands.stats()[RULE]) == (1000, 150, 999, 0)
    assert sum("Reactions" in name for name in github.graphql.operations) == 11


@pytest.mark.parametrize(("wrong", "helped", "muted"), [(2, 0, False), (3, 9, True)])
def test_a_rule_is_muted_once_wrong_on_three_issues_whatever_the_thumbs(answered, commands, wrong, helped, muted):
    for _ in range(wrong):
        answered(KNOWN, WRONG)
    liked = answered(KNOWN).answers[0]
    for number in range(helped):
        liked.react("+1", f"user{number}")
    commands.index()
    assert commands.stats()[RULE]["muted"] is muted
    assert (f"{RULE} is muted in acme/ocr" in commands.succeed("stats").stdout) is muted


def test_the_config_switches_a_rule_back_on_and_asks_are_never_muted(repo, answered, commands):
    for report in [KNOWN, NO_TEXT] * 3:
        answered(report, WRONG)
    repo.files[CONFIG] = f'enabled_rules = ["{RULE}"]'
    commands.index()
    assert {rule: (line["wrong"], line["muted"]) for rule, line in commands.stats().items()} == {
        RULE: (3, False),
        "ask": (3, False),
    }


def test_a_rule_that_mostly_helps_is_not_the_worst(answered, commands):
    liked = answered(KNOWN, WRONG).answers[0]
    for number in range(9):
        liked.react("+1", f"user{number}")
    answered(NO_TEXT).answers[0].react("-1", "li")
    commands.index()
    rows = [line.split() for line in commands.succeed("stats").stdout.splitlines()[2:]]
    assert rows == [["ask", "1", "0", "1", "0", "0%"], [RULE, "1", "9", "0", "1", "90%"]]


def test_repositories_are_counted_apart(github, answered, commands):
    answered(KNOWN)
    github.repository("acme/other")
    commands.index()
    commands.index("acme/other")
    assert (list(commands.stats()), commands.stats("--repo", "acme/other")) == ([RULE], {})
    assert "还没有回复记录" in commands.succeed("stats", "--repo", "acme/other", "--lang", "zh").stdout


def test_a_page_that_cannot_be_written_is_refused(repo, commands, tmp_path, graphql):
    commands.index()
    for path, cause in [(tmp_path / "absent/a.html", "No such file"), (tmp_path / "triage.sqlite", "overwrite")]:
        result = commands.run("stats", "--html", path)
        assert (result.exit_code, cause in result.stderr) == (2, True)
