"""The CPU time of `replay` and `index` over that of release 0.2.0, and of `--help` over that of `--version`.

    python -m tools.benchmarks.replay [EXPORT]

Give it an export of real issues. The fixtures that it otherwise takes are few and short, so start-up weighs more.
The release runs on the installed libraries, and needs tantivy among them.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli import SUBCOMMANDS
from tools.benchmarks.measure import fastest, show

ROOT = Path(__file__).parents[2]
CASES = ROOT / "fixtures" / "cases" / "reports.jsonl"
RELEASE = "9ec3ab0"
ROUNDS = 3


def unpack_release(folder):
    archive = subprocess.run(["git", "archive", RELEASE, "bot", "responses"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This checkout lacks release 0.2.0 ({RELEASE}). In a shallow clone, run `git fetch --unshallow`.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def export_fixtures(path):
    """Each report once: a repeated text would be its own duplicate, and flatter any cache."""
    cases = map(json.loads, CASES.read_text(encoding="utf-8").splitlines())
    records = [{"number": number, "title": case["title"], "body": case["body"]} for number, case in enumerate(cases, 1)]
    path.write_text(json.dumps(records), encoding="utf-8")
    return path


def run(checkout, *arguments):
    """Run the command of a checkout, in an empty folder, so that `index` starts with no database."""
    settings = ("GITHUB_", "TRIAGE_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    with TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-m", "bot", *arguments],
            cwd=folder,
            env=environment | {"PYTHONPATH": str(checkout)},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        sys.exit(f"{arguments[0]} failed in {checkout}:\n{done.stderr}")


def ratio(ours, theirs, rounds=ROUNDS):
    """The best round of each counts, which leaves out the first one's compiling."""
    new, old = fastest(ours, theirs, rounds=rounds)
    return new / old


def main(export=None):
    version = partial(run, ROOT, "--version")
    value = ratio(partial(run, ROOT, "--help"), version, rounds=10)
    show("--help: CPU time over --version", value, "<= 1.1", value <= 1.1)
    value, name = max((ratio(partial(run, ROOT, name, "--help"), version), name) for name in SUBCOMMANDS)
    show(f"The slowest command's --help ({name}): CPU time over --version", value, "<= 1.5", value <= 1.5)

    with TemporaryDirectory() as folder:
        release = unpack_release(Path(folder, "release"))
        export = Path(export).resolve() if export else export_fixtures(Path(folder, "issues.json"))
        for name, arguments in {
            "replay --json": ["replay", export, "--json"],
            "replay --html": ["replay", export, "--html", "report.html"],
            "index": ["index", export, "--repo", "acme/ocr"],
        }.items():
            value = ratio(partial(run, ROOT, *arguments), partial(run, release, *arguments))
            show(f"{name}: CPU time over release 0.2.0", value, "<= 0.5", value <= 0.5)


if __name__ == "__main__":
    main(*sys.argv[1:])
