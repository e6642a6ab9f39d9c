"""The speed of reading, each figure as a ratio of CPU time within this run.

Give it exports of issues, as JSON Lines with `title` and `body`. Without any, it reads the labelled cases.
"""

import argparse
import json
import random
from functools import partial
from pathlib import Path

from markdown_it import MarkdownIt

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.escaping import mask
from bot.report.reader import read_outline, read_report
from bot.rules.catalog import load_catalog
from tools.benchmarks.measure import cpu_time, fastest, show

FIXTURES = Path(__file__).parents[2] / "fixtures"
MIB = 1 << 20
AWKWARD = {
    "one long line": " ".join((FIXTURES / "first/reader-end.txt").read_text("utf-8").split()),
    "one long word": "a",
    "spaces": " ",
    "digits": "1234567890",
    "fences": "```\n",
    "backticks": "`",
    "line ends": "\n",
    "quote marks": ">",
    "brackets": "[(![",
    "links": "[a](http://b) ",
    "errors": "".join(f"ValueError: bad value in row {row}\n" for row in range(1000)),
    "short lines": "".join(f"line {row} of many\n" for row in range(1000)),
    "versions": "paddle 2.6.1 cuda 11.8 V100 单卡，",
    "color codes": "\x1b[31mx",
    "tags": "<p><b>",
}


def load_issues(paths):
    issues = []
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            issues += [(issue.get("title") or "", issue["body"] or "") for issue in map(json.loads, lines)]
    random.Random(0).shuffle(issues)
    return issues


def repeated(unit, size):
    return (unit * (size // len(unit) + 1))[:size]


def at_most(figure, value, limit):
    show(figure, value, f"<= {limit}", value <= limit)


def measure_issues(issues):
    """Each issue is read once, as in use: on a text that it has seen, RE2 has all its states ready."""
    parser = MarkdownIt()
    # The first third compiles the patterns.
    for title, body in issues[::3]:
        read_report(title, body)
        parser.parse(body)
    for name, read, share, limit in (
        ("read_report", read_report, issues[1::3], 4),
        ("read_outline", read_outline, issues[2::3], 2.5),
        ("mask", lambda _, body: mask(body), issues, 0.4),
    ):
        ours = yardstick = 0
        for title, body in share:
            start = cpu_time()
            read(title, body)
            middle = cpu_time()
            parser.parse(body)
            ours += middle - start
            yardstick += cpu_time() - middle
        at_most(f"{name} / a markdown-it-py parse, {len(share)} issues", ours / yardstick, limit)


def measure_long_texts(issues):
    catalog = load_catalog()
    ordinary = "\n".join(body for _, body in issues)

    def answer(text):
        diagnose(read_report("", text), catalog)

    def times(texts):
        return fastest(*(partial(answer, text) for text in texts), rounds=3)

    # One text in both sizes, so that only the length differs.
    short, long = times(repeated(ordinary[: MIB // 10], size) for size in (MIB // 10, MIB))
    at_most("1 MiB / 100 KiB", long / short, 12)
    for size, name in ((MIB // 100, "10 KiB"), (MIB, "1 MiB")):
        usual, *awkward = times(repeated(unit, size) for unit in (ordinary, *AWKWARD.values()))
        worst, kind = max(zip(awkward, AWKWARD, strict=True))
        at_most(f"slowest awkward text ({kind}) / ordinary text, {name}", worst / usual, 10)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("exports", nargs="*", type=Path, default=sorted(FIXTURES.glob("cases/*.jsonl")))
    issues = load_issues(arguments.parse_args().exports)
    measure_issues(issues)
    measure_long_texts(issues)


if __name__ == "__main__":
    main()
