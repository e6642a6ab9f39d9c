"""Whatever people do, in whatever order, one update settles the issue and no occasion is answered twice."""

import random
from contextlib import suppress

import pytest

from bot.github.errors import RetryLater
from bot.triage.markers import read_marker
from tests.triage.reports import CLIP, CONFIG, EVALUATOR, KNOWN, NO_TEXT, QUESTION, STRANGE, UNKNOWN, fenced

REPORTS = (KNOWN, NO_TEXT, NO_TEXT, QUESTION, UNKNOWN, ("训练报错", CLIP))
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
            chance.choice(("Still stuck", "That worked", "No error", "Paddle 2.6.1", EVALUATOR, STRANGE))
        ),
        lambda: issue.comment(f"/diagnose{chance.choice(COMMANDS)}", chance.choice(("reporter", "maintainer", "x"))),
        lambda: issue.comments and chance.choice(issue.comments).delete(),
        lambda: issue.answers and issue.answers[-1].react("-1", "x"),
        lambda: issue.labels and issue.unlabel(chance.choice(issue.labels)),
        lambda: chance.random() < 0.2 and issue.comment(chance.choice(("+1", "Try 3.0")), "maintainer"),
    ]
    chance.choice(deeds)()


@pytest.mark.parametrize("mode", ["reply", "labels", "command"])
def test_random_stories(github, repo, start, update, since, mode, seeds=range(12)):
    repo.files[CONFIG] = f'mode = "{mode}"'
    triage = start()
    for seed in seeds:
        chance = random.Random(f"{mode} {seed}")
        issue, posted = repo.open_issue(*chance.choice(REPORTS)), {}
        for _ in range(10):
            with suppress(RetryLater):  # A `wrong` ends the batch.
                triage.update(issue.ref, since)
            update(issue, triage)
            for answer in issue.answers:
                assert posted.setdefault(read_marker(answer.body).occasion, answer.id) == answer.id, seed
            for _ in range(chance.randint(1, 2)):
                act(chance, issue)
