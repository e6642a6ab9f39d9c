"""What people do on the issues of a fault run, and what must be true of each issue at the end.

A story is a generator. It yields a condition whenever its person waits, and returns the ending that it expects.
"""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from bot.triage.markers import read_marker
from tests.support.indexed import REPEATED, solved
from tests.support.server import report
from tests.triage.reports import CONFIG, NO_TEXT

TITLE = "训练时报错"
REPORTS = ("evaluator", "gradient-clip", "dynamic-rnn", "reader-end")
QUESTION = ("请问如何保存模型？", "请问有没有保存和加载模型的文档？谢谢。")
NEEDS_HUMAN = "triage/needs-human"


@dataclass
class Ending:
    issue: object
    occasions: set
    # Without `seen-before`, which depends on how far the index had got.
    labels: set
    # What the first answer must hold.
    says: str = ""
    optional: frozenset = frozenset()
    # The verdicts that it adds to the bot's figures.
    feedback: tuple = ()

    def faults(self):
        answers = list(self.issue.answers)
        counts = Counter(read_marker(answer.body).occasion for answer in answers)
        for occasion in self.occasions | set(counts):
            wanted = occasion in self.occasions or occasion in self.optional
            if counts[occasion] != wanted:
                yield f"{self.issue.ref} has {counts[occasion]} answers for {occasion}"
        if set(self.issue.labels) - {"triage/seen-before"} != self.labels:
            yield f"{self.issue.ref} has the labels {sorted(self.issue.labels)}, not {sorted(self.labels)}"
        if answers and self.says not in answers[0].body:
            yield f"{self.issue.ref} has an answer without {self.says!r}"


def prepare(repo):
    """Give a repository a solved issue to link to, and keep its rules speaking however often they are called wrong."""
    _, repo.fix = solved(repo)
    repo.files[CONFIG] = f"enabled_rules = {json.dumps([_rule(name) for name in REPORTS])}"


@cache
def _diagnosis(name):
    return diagnose(read_report(TITLE, report(name)), load_catalog())


def _rule(name):
    return _diagnosis(name).findings[0].rule


def _labels(name):
    return {label.name for label in _diagnosis(name).labels}


def _answer(name):
    """The reply but for its footer, before which links may come."""
    return _diagnosis(name).reply.rpartition("<sub>")[0].strip()


def known_error(repo, author, random):
    name = random.choice(REPORTS)
    issue = repo.open_issue(TITLE, report(name), author=author)
    yield lambda: True
    return Ending(issue, {"issue"}, _labels(name), _answer(name))


def question(repo, author, random):
    issue = repo.open_issue(*QUESTION, author=author)
    yield lambda: True
    return Ending(issue, set(), set())


def edited(repo, author, random):
    """The error changes twice: once perhaps before the answer, once after it."""
    first, second, last = random.sample(REPORTS, 3)
    issue = repo.open_issue(TITLE, report(first), author=author)
    issue.edit(body=report(second))
    yield lambda: issue.answers
    issue.edit(body=report(last))
    return Ending(issue, {"issue"}, _labels(last), _answer(last))


def asked_for_the_text(repo, author, random):
    name = random.choice(REPORTS)
    issue = repo.open_issue(*NO_TEXT, author=author)
    yield lambda: issue.answers
    issue.comment(report(name), author=author)
    return Ending(issue, {"issue", "follow-up"}, _labels(name))


def commanded(repo, author, random):
    name = random.choice(REPORTS)
    issue = repo.open_issue(TITLE, report(name), author=author)
    yield lambda: issue.answers
    command = issue.comment("/diagnose en", author=author)
    return Ending(issue, {"issue", f"command-{command.id}"}, _labels(name))


def impatient(repo, author, random):
    """The command races with the first answer, which it may make unnecessary."""
    name = random.choice(REPORTS)
    issue = repo.open_issue(TITLE, report(name), author=author)
    yield lambda: True
    command = issue.comment("/diagnose en", author=author)
    return Ending(issue, {f"command-{command.id}"}, _labels(name), optional=frozenset({"issue"}))


def seen_before(repo, author, random):
    """No rule knows the error, so the link is the whole answer."""
    issue = repo.open_issue(*REPEATED, author=author)
    yield lambda: True
    return Ending(issue, {"issue"}, set(), f"#issuecomment-{repo.fix.id}")


def helped(repo, author, random):
    """The reporter gives a thumb and says so, and counts once. A passer-by counts too."""
    name = random.choice(REPORTS)
    issue = repo.open_issue(TITLE, report(name), author=author)
    yield lambda: issue.labels
    for person in (author, "passer-by"):
        issue.answers[0].react("+1", person)
    issue.comment("按这个方法解决了，谢谢！", author=author)
    return Ending(issue, {"issue"}, _labels(name), _answer(name), feedback=("helped", "helped"))


def not_helped(repo, author, random):
    name = random.choice(REPORTS)
    issue = repo.open_issue(TITLE, report(name), author=author)
    yield lambda: issue.labels
    issue.comment("试过了，还是不行。", author=author)
    return Ending(issue, {"issue"}, _labels(name) | {NEEDS_HUMAN}, feedback=("not_helped",))


def called_wrong(repo, author, random):
    issue = repo.open_issue(TITLE, report(random.choice(REPORTS)), author=author)
    yield lambda: issue.labels
    issue.comment("/diagnose wrong", author="maintainer")
    return Ending(issue, {"issue"}, {NEEDS_HUMAN}, "outcome=withdrawn", feedback=("wrong",))


STORIES = (
    *(known_error, question, edited, asked_for_the_text, commanded, impatient),
    *(known_error, seen_before, helped, not_helped, called_wrong),
)
