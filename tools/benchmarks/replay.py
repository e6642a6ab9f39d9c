"""Replays 10,000 issues to an HTML report: does time grow in step with their number, and memory stay bounded?"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tools.benchmarks.measure import show

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "reports.jsonl"
WARM_UP, SMALL, LARGE = 200, 2_000, 10_000
# The REST API sends about this much beside an issue's text.
METADATA = {f"field_{number}_url": "https://api.github.com/repos/acme/ocr/issues/" * 2 for number in range(40)}


def write_export(path, count):
    """One line of JSON, the hardest shape to stream. Every tenth issue has an unknown error of its own."""
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, count + 1):
            case = cases[number % len(cases)]
            title, body = case["title"], f"{case['body']}\n\nRun {number}."
            if number % 10 == 0:
                word = "".join(chr(ord("g") + int(digit)) for digit in str(number))
                title, body = "It crashes", f"```\nRuntimeError: the atlas {word} is sealed\n```"
            record = {"number": number, "title": title, "body": body, **METADATA}
            file.write(("[" if number == 1 else ",") + json.dumps(record))
        file.write("]")


def replay(count):
    """The process's CPU seconds, and its peak memory in MB."""
    with TemporaryDirectory() as folder:
        export, report = Path(folder, "issues.json"), Path(folder, "report.html")
        write_export(export, count)
        command = [sys.executable, "-m", "bot", "replay", str(export), "--html", str(report)]
        silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ, file_actions=silence), 0)
        assert status == 0, "the replay failed"
        with report.open(encoding="utf-8") as page:
            assert sum(line.startswith("<li data-result=") for line in page) == count
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main():
    # The small runs go beside the large one, so that a busy moment slows them all.
    with ThreadPoolExecutor(2) as pool:
        (large, peak), *others = pool.map(replay, [LARGE, *[WARM_UP, SMALL] * 3])
    start, small = (fmean(seconds for seconds, _ in others[first::2]) for first in (0, 1))
    small_peak = others[1][1]
    # Without the start-up, which would flatter the larger run.
    growth = ((large - start) / (LARGE - WARM_UP)) / ((small - start) / (SMALL - WARM_UP))
    show("Replay: CPU time an issue, at 10,000 issues over at 2,000", growth, "<= 1.25", growth <= 1.25)
    show("Replay: peak memory at 10,000 issues, MB", peak, "< 300", peak < 300)
    show("Replay: peak memory, at 10,000 issues over at 2,000", peak / small_peak, "<= 1.25", peak <= 1.25 * small_peak)


if __name__ == "__main__":
    main()
