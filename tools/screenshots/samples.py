"""Real program output, paired with a seeded style, to be drawn as screenshots."""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

from bot.report.reader import read_report
from tools.screenshots.drawing import Style, draw, random_style, shown

FIXTURES = Path(__file__).parents[2] / "fixtures"


class Sample(NamedTuple):
    name: str
    log: str
    style: Style

    @property
    def text(self):
        """The part of the log that is on the screen."""
        return shown(self.log, self.style)

    def picture(self):
        return draw(self.log, self.style)


def logs(names=None):
    """Each recorded run of Paddle, and the output that each labelled failure quotes. With `names`, only those."""
    found = {path.stem: path.read_text("utf-8") for path in FIXTURES.glob("lab/*.txt")}
    for path in FIXTURES.glob("cases/*.jsonl"):
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            if names and case["id"] not in names:
                continue
            log = read_report("", case["body"]).log if case["title"] else case["body"]
            # A line or two is a quotation, rarely a screen.
            if log.count("\n") >= 2 and read_report("", log).signature:
                found[case["id"]] = log
    return dict(sorted(found.items()))


def _half(name):
    # The first settings were tried on all of the labelled cases' lab runs.
    return "tuning" if name.startswith("lab-") or zlib.crc32(name.encode()) % 2 == 0 else "held-out"


def named_samples(names):
    found = logs(names)
    return {name: Sample(name, found[name], random_style(f"0/{name}")) for name in names}


def samples(half, seed=0):
    """One of each log in a half: `tuning`, which the settings were chosen on, or `held-out`."""
    return [Sample(name, log, random_style(f"{seed}/{name}")) for name, log in logs().items() if _half(name) == half]
