"""Muted rules."""

from tests.triage.reports import CONFIG, FAMILY, KNOWN, RULE, said


def test_a_muted_rule_speaks_only_on_command_and_keeps_what_it_said(repo, answered, start, update):
    triage = start(muted_rules=lambda repository: frozenset({RULE}))
    assert update(answered, triage).writes == ()
    issue = repo.open_issue(*KNOWN)
    assert update(issue, triage).writes == ()
    issue.comment("/diagnose")
    update(issue, triage)
    assert (said(issue), issue.labels) == ([("command", RULE)], [FAMILY])


def test_the_config_switches_a_muted_rule_back_on(repo, start, update):
    repo.files[CONFIG] = f'enabled_rules = ["{RULE}"]'
    issue = repo.open_issue(*KNOWN)
    update(issue, start(muted_rules=lambda repository: frozenset({RULE})))
    assert said(issue) == [("issue", RULE)]
