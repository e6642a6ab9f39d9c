"""What the bot would post unasked on the crawl's issues, and the verdict on each part of it."""

import json
import subprocess
import sys
from functools import cache
from typing import NamedTuple

from tools.evaluation.crawl import issues_of
from tools.evaluation.keys import read_key


class Said(NamedTuple):
    """One part of a reply. `detail` is the rule of advice, or the number that a link leads to."""

    repository: str
    number: int
    kind: str
    detail: str = ""


def replay(issues, *options):
    """The command's JSON for each issue, by number."""
    export = "".join(json.dumps(issue) + "\n" for issue in issues).encode()
    command = [sys.executable, "-m", "bot", "replay", "-", "--json", *options]
    lines = subprocess.run(command, input=export, capture_output=True, check=True).stdout.splitlines()
    return {result["number"]: result for result in map(json.loads, lines)}


@cache
def results_of(clone, repository):
    return replay(issues_of(clone, repository).values())


def said_in(repository, result):
    number, reply = result["number"], result["reply"] or ""
    if result["outcome"] == "answered":
        yield Said(repository, number, "advice", result["findings"][0]["rule"])
    if result["outcome"] == "asked":
        yield Said(repository, number, "ask")
    for thread in result["related"]:
        if f"/issues/{thread['number']})" in reply:
            yield Said(repository, number, "link", str(thread["number"]))


@cache
def verdicts():
    """`good`, `idle` or `bad` for each thing that was judged."""
    keys = [("advice", "advice", "rule"), ("asks", "ask", None), ("pairs", "link", "earlier")]
    return {
        Said(row["repository"], row["number"], kind, row.get(detail, "")): row["verdict"]
        for name, kind, detail in keys
        for row in read_key(name)
    }
