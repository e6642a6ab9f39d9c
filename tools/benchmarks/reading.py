"""The speed of reading and diagnosing, each figure as a ratio within this run."""

import compileall
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

import bot
from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import Catalog, load_catalog
from bot.rules.model import RulePattern
from tools.benchmarks.measure import fastest, show

SAMPLE = Path(__file__).parents[2] / "fixtures/first/reader-end.txt"
REPORT = SAMPLE.read_text("utf-8")
MIB = 1 << 20
AWKWARD = {
    "one long line": " ".join(REPORT.split()),
    "one long word": "a",
    "spaces": " ",
    "digits": "1234567890",
    "fences": "```\n",
    "backticks": "`",
    "line ends": "\n",
    "quote marks": ">",
    "brackets": "[(![",
    "errors": "".join(f"ValueError: bad value in row {row}\n" for row in range(1000)),
    "short lines": "".join(f"line {row} of many\n" for row in range(1000)),
    "versions": "paddle 2.6.1 cuda 11.8 V100 单卡，",
    "colour codes": "\x1b[31mx",
    "tags": "<p><b>",
}
# Prints the modules of other libraries that a command loads.
LOADED = """
import atexit, sys, bot.cli
files = lambda: {name: getattr(module, "__file__", None) or "" for name, module in list(sys.modules.items())}
theirs = lambda: [name for name, file in files().items() if "site-packages" in file and name.split(".")[0] != "bot"]
atexit.register(lambda: print(*theirs(), sep=",", file=sys.stderr))
bot.cli.main()
"""
PEAK = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL); print(r.getrusage(-1)[2])"


def sized(unit, size):
    return (unit * (size // len(unit) + 1))[:size]


def ordinary_log(size):
    """The sample again and again, with no two copies alike, since repeated lines are skipped."""
    copies = range(size // len(REPORT) + 1)
    return "".join(REPORT.replace("130809", str(copy)).replace("0x7f", f"0x{copy}") for copy in copies)[:size]


def multiplied(catalog, times):
    """More families, each with causes and patterns of its own."""
    families, causes, paths = dict(catalog.families), dict(catalog.causes), dict(catalog.paths)
    for copy in range(1, times):
        for name, family in catalog.families.items():
            when = tuple(
                condition.model_copy(
                    update={"error": tuple(RulePattern(f"(?:{error}) #{copy}") for error in condition.error)}
                )
                for condition in family.when
            )
            families[f"{name}-{copy}"] = family.model_copy(update={"when": when})
            causes[f"{name}-{copy}"] = {f"{cause}-{copy}": rule for cause, rule in catalog.causes[name].items()}
            paths |= {f"{rule}-{copy}": catalog.paths[rule] for rule in (name, *catalog.causes[name])}
    return Catalog(families, causes, paths)


def at_most(figure, value, limit):
    show(figure, value, f"<= {limit}", value <= limit)


def main():
    catalog = load_catalog()

    def run(text, rules=catalog):
        return lambda: diagnose(read_report("", text), rules)

    parser = MarkdownIt()
    reading, ours, yardstick = fastest(
        lambda: read_report("", REPORT), run(REPORT), lambda: parser.parse(REPORT), rounds=200
    )
    at_most("read reader-end.txt / one markdown-it-py parse", reading / yardstick, 1)
    at_most("diagnose reader-end.txt / one markdown-it-py parse", ours / yardstick, 2)

    small, medium, large = fastest(*(run(ordinary_log(MIB // part)) for part in (100, 10, 1)), rounds=7)
    at_most("100 KiB / 10 KiB", medium / small, 12)
    at_most("1 MiB / 100 KiB", large / medium, 12)
    for size, name in ((MIB // 100, "10 KiB"), (MIB // 10, "100 KiB"), (MIB, "1 MiB")):
        ordinary, *times = fastest(run(ordinary_log(size)), *(run(sized(x, size)) for x in AWKWARD.values()), rounds=3)
        worst, kind = max(zip(times, AWKWARD, strict=True))
        at_most(f"slowest awkward text ({kind}) / ordinary log, {name}", worst / ordinary, 10)

    many, few = fastest(run(REPORT, multiplied(catalog, 10)), run(REPORT), rounds=200)
    at_most("ten times the rules / our rules", many / few, 2)

    command = [str(Path(sys.executable).with_name("paddle-triage")), "diagnose", str(SAMPLE)]
    # As an install does.
    compileall.compile_dir(Path(bot.__file__).parent, quiet=1)
    loaded = subprocess.run([sys.executable, "-c", LOADED, *command[1:]], check=True, capture_output=True, text=True)
    # Not an import statement: a compiled module's name may begin with a digit.
    import_all = f"for name in {loaded.stderr.strip().split(',')}: __import__(name)"
    whole, imports = fastest(
        lambda: subprocess.run(command, check=True, capture_output=True),
        lambda: subprocess.run([sys.executable, "-c", import_all], check=True),
        rounds=15,
    )
    at_most("`paddle-triage diagnose` / importing its dependencies", whole / imports, 2)
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
    at_most("`paddle-triage diagnose`, peak MB", peak / (1e6 if sys.platform == "darwin" else 1e3), 100)


if __name__ == "__main__":
    main()
