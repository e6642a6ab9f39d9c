"""A repository's own issue templates: their wording is no fact, and reading them never costs an answer."""

import pytest

from bot.triage.repository.issue_templates import FOLDER, LARGEST_FILE, body_of
from tests.triage.reports import KNOWN

MARKDOWN = "---\nname: Bug\n---\n- Card in use: say, an RTX 2070\n- Framework: paddle 2.1.2\n"
FORM = """\
name: Bug
body:
  - type: markdown
    attributes:
      value: Thank you.
  - type: textarea
    attributes:
      label: Machine
      placeholder: paddle 2.6.1
      value: |
        - Card in use: say, an RTX 2070
        - Framework: paddle 2.1.2
  - type: dropdown
    attributes:
      label: System
      options: [Linux, Windows, 3.1]
  - type: checkboxes
    attributes:
      label: Before you ask
      options:
        - label: I ran it on one GPU too
"""
FILLED_IN = "- Card in use: say, an RTX 2070\n- Framework: paddle 2.6.1\n\nValueError: Blocking queue is killed."


def facts_line(issue):
    return next(line for line in issue.comments[0].body.splitlines() if "Paddle 2.6.1" in line)


@pytest.mark.parametrize(("name", "template"), [("bug.md", MARKDOWN), ("bug.yml", FORM)])
@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_an_untouched_example_is_no_fact(repo, update, name, template, saved):
    repo.files[f"{FOLDER}/{name}"] = saved(template)
    issue = repo.open_issue("It fails", FILLED_IN)
    update(issue)
    assert "RTX 2070" not in facts_line(issue)


def test_without_the_template_it_is_the_reporters(repo, update):
    issue = repo.open_issue("It fails", FILLED_IN)
    update(issue)
    assert "RTX 2070" in facts_line(issue)


def test_templates_are_read_once(github, repo, update):
    repo.files |= {f"{FOLDER}/bug.md": MARKDOWN, f"{FOLDER}/config.yml": "", f"{FOLDER}/big.md": "x" * 2 * LARGEST_FILE}
    for _ in range(2):
        update(repo.open_issue(*KNOWN))
    read = [request.path.rpartition("/")[2] for request in github.requests if FOLDER in request.path]
    assert read == ["ISSUE_TEMPLATE", "bug.md"]


@pytest.mark.parametrize("path", [FOLDER, f"{FOLDER}/bug.md"])
def test_a_failure_there_does_not_stop_the_answer(github, repo, update, path):
    repo.files[f"{FOLDER}/bug.md"] = MARKDOWN
    github.fail("500", path=path, times=None)
    issue = repo.open_issue(*KNOWN)
    update(issue)
    assert len(issue.comments) == 1


def test_a_form_gives_only_what_reaches_the_issue():
    assert [line for line in body_of("bug.yml", FORM).splitlines() if line] == [
        "### Machine",
        "- Card in use: say, an RTX 2070",
        "- Framework: paddle 2.1.2",
        "### System",
        "### Before you ask",
        "I ran it on one GPU too",
    ]


@pytest.mark.parametrize(
    "form",
    [
        "body: [",
        "- a list",
        "body:\n  - type: input",
        "body: !!python/object:os.system {}",
        "[" * 5000,
        "text: &a {type: input, attributes: {value: " + "x" * 2000 + "}}\nbody: [" + "*a, " * 99 + "*a]",
    ],
    ids=["syntax", "shape", "element", "tag", "depth", "aliases"],
)
def test_a_broken_form_has_no_wording(form):
    assert body_of("bug.yml", form) == ""
