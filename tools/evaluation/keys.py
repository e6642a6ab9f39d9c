"""The model-labelled verdicts in `fixtures/judged`. A row names an issue by its number, and holds none of its text."""

import csv
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "fixtures" / "judged"


def read_key(name):
    """The rows of one file, as dicts with the header's keys."""
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return [row | {"number": int(row["number"])} for row in csv.DictReader(file, delimiter="\t")]
