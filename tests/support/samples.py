"""The reports in `fixtures/`."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parents[2] / "fixtures"
FIRST = {path.stem: path.read_text("utf-8") for path in sorted(FIXTURES.glob("first/*.txt"))}
LOGS = {path.stem: path.read_text("utf-8") for path in sorted(FIXTURES.glob("lab/*.txt"))}


def cases(pattern="*"):
    """The labelled reports."""
    files = sorted(FIXTURES.glob(f"cases/{pattern}.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
