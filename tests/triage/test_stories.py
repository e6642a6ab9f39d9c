"""Whatever people do, in whatever order, one update settles the issue and no occasion is answered twice."""

import random
from contextlib import suppress

import pytest

from bot.diagnosis.model import Review
from bot.github.errors import RetryLater
from bot.triage.markers import read_marker
from tests.triage.earlier import IndexWithDocs, found, solved_thread
from tests.triage.reports import CLIP, CONFIG, EVALUATOR, KNOWN, NO_TEXT, QUESTION, STRANGE, UNKNOWN, fenced

pytestmark = pytest.mark.slow

HELD_BACK = "Segmentation fault (core dumped)"
REPORTS = (KNOWN, NO_TEXT, NO_TEXT, QUESTION, UNKNOWN, ("训练报错", CLIP), ("It fails", HELD_BACK))
COMMANDS = (
    "",
    "",
    " en",
    " zh",
    " off",
    " stop",
    " help",
    " wrong",
    " gradient-clip",
    *(f"\n{fenced(log)}" for log in (EVALUATOR, STRANGE, "it crashes")),
)


def act(chance, issue):
    title, body = chance.choice(REPORTS)
    deeds = [
        lambda: issue.edit(title=title, body=body),
        lambda: issue.edit(title=title, body=body),
        lambda: issue.comment(
            chance.choice(("Still stuck", "That worked", "No error", "Paddle 2.6.1", EVALUATOR, STRANGE, HELD_BACK))
        ),
        lambda: issue.comment(f"/diagnose{chance.choice(COMMANDS)}", chance.choice(("reporter", "maintainer", "x"))),
        lambda: issue.comments and chance.choice(issue.comments).delete(),
        lambda: issue.answers and issue.answers[-1].react("-1", "x"),
        lambda: issue.labels and issue.unlabel(chance.choice(issue.labels)),
        lambda: chance.random() < 0.2 and issue.comment(chance.choice(("+1", "Try 3.0")), "maintainer"),
    ]
    chance.choice(deeds)()


def settle(issue, triage, update, since, posted):
    with suppress(RetryLater):  # A `wrong` ends the batch.
        triage.update(issue.ref, since)
    update(issue, triage)
    for answer in issue.answers:
        assert posted.setdefault(read_marker(answer.body).occasion, answer.id) == answer.id


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("mode", ["reply", "labels", "command"])
def test_random_stories(repo, start, update, since, mode, seed):
    repo.files[CONFIG] = f'mode = "{mode}"'
    triage, chance = start(), random.Random(f"{mode} {seed}")
    issue, posted = repo.open_issue(*chance.choice(REPORTS)), {}
    for _ in range(10):
        settle(issue, triage, update, since, posted)
        for _ in range(chance.randint(1, 2)):
            act(chance, issue)


def any_verdict(issue, request):
    """The same for the same report, as the server keeps it."""
    chance = random.Random(request.report_digest)
    if chance.random() < 0.2:
        return None
    keeps_subject, chooses_docs, numbers = chance.random() < 0.6, chance.random() < 0.3, chance.sample((41, 42, 43), 2)
    sections = tuple(filter(None, request.sections.values())) if chooses_docs else ()
    threads = tuple(thread.key for thread in request.threads.values() if thread and thread.number in numbers)
    return Review(subject=request.subject, keeps_subject=keeps_subject, threads=threads, sections=sections)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("reviewer", [None, any_verdict])
def test_random_stories_with_links_that_change(graphql, repo, start, update, since, reviewer, seed):
    chance = random.Random(f"{bool(reviewer)} {seed}")
    threads = [solved_thread(repo, number) for number in (41, 42, 43, 900)][:3]
    index = IndexWithDocs(*(found(thread.number, sure=chance.random() < 0.4) for thread in threads))
    triage = start(history=index, reviewer=reviewer)
    issue, posted = repo.open_issue(*chance.choice(REPORTS)), {}
    fates = (
        lambda thread: thread.delete(),
        lambda thread: thread.comments[0].hide(),
        lambda thread: thread.comment("See the guide.\n/diagnose save", "maintainer"),
    )
    for _ in range(10):
        settle(issue, triage, update, since, posted)
        act(chance, issue)
        if threads and chance.random() < 0.3:
            chance.choice(fates)(threads.pop(chance.randrange(len(threads))))
