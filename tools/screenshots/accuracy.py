"""How often a drawn screenshot gets the family that its text gets: `python -m tools.screenshots.accuracy`."""

import sys
from collections import Counter

import click

from bot.attachments.ocr.ocr import Ocr
from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from bot.rules.catalog import load_catalog
from tools.screenshots.samples import samples


def _finding(report, catalog):
    return next(iter(diagnose(report, catalog).findings), None)


def compare(sample, reading, catalog):
    """The best finding for the sample's text, and for what was read from its picture. Either may be None."""
    return _finding(read_report("", sample.text), catalog), _finding(
        read_report("", "", screenshots=[reading]), catalog
    )


def verdict(expected, found):
    if found is None:
        return "missed" if expected else "rightly silent"
    if expected is None or found.family != expected.family:
        return "wrong family"
    return "same rule" if found.rule == expected.rule else "same family"


@click.command()
@click.option("--half", type=click.Choice(["held-out", "tuning"]), default="held-out", show_default=True)
@click.option("--seed", "seeds", type=int, multiple=True, default=[2, 3], help="Each draws every log in a new style.")
@click.option("--every", type=click.IntRange(min=1), default=1, help="Take only every Nth log.")
def main(half, seeds, every):
    catalog, counts = load_catalog(), Counter()
    with Ocr(seconds=300) as ocr:
        for seed in seeds:
            for sample in samples(half, seed)[::every]:
                expected, found = compare(sample, ocr.read(sample.picture()).text, catalog)
                counts[result := verdict(expected, found)] += 1
                counts["with a family"] += expected is not None
                if result not in ("same rule", "rightly silent"):
                    rules = [finding and finding.rule for finding in (expected, found)]
                    print(f"{result}: {sample.name}, seed {seed}: text {rules[0]}, picture {rules[1]}", flush=True)
    share = (counts["same rule"] + counts["same family"]) / counts["with a family"]
    print(*(f"{count:5} {name}" for name, count in counts.most_common()), sep="\n")
    print(f"{share:.1%} get their text's family, and {counts['wrong family']} a wrong one")
    sys.exit(share < 0.9 or counts["wrong family"] > 0)


if __name__ == "__main__":
    main()
