"""Finding a report's twins among 2,000 and 20,000 threads, beside diagnosing the report."""

import json
import random
from contextlib import closing

from bot.diagnosis.diagnose import diagnose
from bot.history.entries import entry_of, query_of
from bot.history.search import ThreadIndex
from bot.history.threads import PastComment, PastThread
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from tests.support.indexed import ADVICE
from tests.support.samples import FIXTURES
from tools.benchmarks.measure import fastest, show

SMALL, LARGE = 2_000, 20_000
COMMENTS = (
    PastComment(author="maintainer", body="Which version of Paddle is this?", url="1"),
    PastComment(author="helper", body=ADVICE, url="2"),
    PastComment(author="reporter", body="That worked, thanks!", url="3"),
)


def entries(cases, count):
    """The labelled reports in turn, so that each has many twins, and each with a few terms of its own."""
    threads = (PastThread(number=1, title=case["title"], body=case["body"], comments=COMMENTS) for case in cases)
    originals, chance = list(map(entry_of, threads)), random.Random(1)
    for number in range(1, count + 1):
        entry = originals[number % len(originals)]
        own = tuple(f"word{int(chance.paretovariate(0.3))}" for _ in range(8))
        problem = entry.problem.model_copy(update={"prose_terms": entry.problem.prose_terms + own})
        yield entry.model_copy(update={"number": number, "author": "reporter", "problem": problem})


def main():
    lines = (FIXTURES / "cases" / "reports.jsonl").read_text(encoding="utf-8").splitlines()
    cases, catalog = [json.loads(line) for line in lines], load_catalog()
    reports = [(case["title"], read_report(case["title"], case["body"])) for case in cases]

    def diagnosing():
        for case in cases:
            diagnose(read_report(case["title"], case["body"]), catalog)

    def looking_up(index):
        for title, report in reports:
            assert index.find(query_of(title, report, number=LARGE + 1, author="newcomer"), [""])

    with closing(ThreadIndex()) as small, closing(ThreadIndex()) as large:
        small.put(entries(cases, SMALL))
        large.put(entries(cases, LARGE))
        base, few, many = fastest(diagnosing, lambda: looking_up(small), lambda: looking_up(large), rounds=3)
    show("Look-up at 20,000 threads, over diagnosing the report", many / base, "<= 3", many <= 3 * base)
    show("Look-up at 20,000 threads, over that at 2,000", many / few, "<= 3", many <= 3 * few)
    print(f"A look-up takes {1000 * many / len(cases):.1f} ms.")


if __name__ == "__main__":
    main()
