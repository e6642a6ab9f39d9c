"""Labels, which never undo what a person did."""

from tests.triage.reports import CLIP, FAMILY, KNOWN, QUESTION, said


def test_an_existing_label_keeps_its_look_and_case(repo, update):
    repo.create_label(FAMILY.upper(), "123456")
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert issue.labels == [FAMILY.upper()]
    assert repo.labels[FAMILY].color == "123456"


def test_a_label_that_a_person_removed_stays_off(repo, update):
    issue = repo.open_issue(*KNOWN)
    update(issue)
    issue.unlabel(FAMILY)
    issue.edit(body=CLIP)
    update(issue)
    assert FAMILY not in issue.labels


def test_it_removes_only_labels_that_it_was_the_last_to_add(repo, start, update):
    triage = start("actions")
    issue = repo.open_issue(*KNOWN)
    issue.label("triage/accepted", by="github-actions[bot]")
    update(issue, triage)
    issue.unlabel(FAMILY)
    issue.label(FAMILY)
    issue.edit(title=QUESTION[0], body=QUESTION[1])
    update(issue, triage)
    assert (said(issue), issue.labels) == ([("issue", "withdrawn")], ["triage/accepted", FAMILY])
