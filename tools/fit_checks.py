"""Work out from the judged replies which general checks may be posted unasked: `python -m tools.fit_checks CLONE`.

A reply is known by its first check. Few verdicts say little, so a check's rates are drawn towards its family's, and a
family's towards those of all checks, which fall short. A check with no verdict thus fares as its family does, and a
family with none stays silent.
"""

import argparse
import json
from collections import Counter
from typing import NamedTuple

from bot.diagnosis.doubts import PROVEN_CHECKS, doubt_about
from bot.diagnosis.matching import find_answer
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from tools.evaluation.crawl import TUNED, issues_of
from tools.evaluation.keys import read_key

LEAST_GOOD = 0.35
MOST_BAD = 0.15
# How many verdicts the wider group's rates count for.
WEIGHT = 4

HEADER = """\
# For each family, the checks that may lead a reply that is posted unasked.
# Written by `python -m tools.fit_checks` from fixtures/judged/advice.tsv.
"""


class Judged(NamedTuple):
    repository: str
    family: str
    check: str
    verdict: str


class Rates(NamedTuple):
    good: float
    bad: float


def judged_checks(clone, catalog):
    """The verdicts on general checks that are still given, and that nothing else holds back."""
    for row in read_key("advice"):
        if row["repository"] not in TUNED or row["rule"] not in catalog.families:
            continue
        issue = issues_of(clone, row["repository"])[row["number"]]
        answer = find_answer(read_report(issue["title"], issue["body"]), catalog, frozenset())
        if answer is None or answer.causes or answer.family_id != row["rule"]:
            continue
        if doubt_about(answer) in (None, "checks-unproven"):
            yield Judged(row["repository"], answer.family_id, answer.checks[0].check, row["verdict"])


def rates(replies, prior):
    counts = Counter(reply.verdict for reply in replies)
    total = counts.total() + WEIGHT
    return Rates((counts["good"] + WEIGHT * prior.good) / total, (counts["bad"] + WEIGHT * prior.bad) / total)


def helps(family, check, replies):
    of_family = [reply for reply in replies if reply.family == family]
    if not of_family:
        return False
    of_check = [reply for reply in of_family if reply.check == check]
    expected = rates(of_check, rates(of_family, rates(replies, Rates(0, 0))))
    return expected.good >= LEAST_GOOD and expected.bad <= MOST_BAD


def posted_when_unseen(replies):
    """The replies that would be posted by a choice made without their repository."""
    for reply in replies:
        if helps(reply.family, reply.check, [other for other in replies if other.repository != reply.repository]):
            yield reply


def summary(replies):
    counts = Counter(reply.verdict for reply in replies)
    return f"{counts['good']} good, {counts['idle']} idle, {counts['bad']} bad"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of github.com/PFCCLab/PaddleLens")
    catalog = load_catalog()
    replies = list(judged_checks(parser.parse_args().clone, catalog))

    lines = []
    for name, family in sorted(catalog.families.items()):
        if proven := [check.id for check in family.checks if helps(name, check.id, replies)]:
            lines.append(f"{name} = {json.dumps(proven)}\n")
    PROVEN_CHECKS.write_text(HEADER + "".join(lines), "utf-8")

    print("Judged:", summary(replies))
    print("Posted:", summary(reply for reply in replies if helps(reply.family, reply.check, replies)))
    print("Posted, leaving out one repository at a time:", summary(posted_when_unseen(replies)))


if __name__ == "__main__":
    main()
