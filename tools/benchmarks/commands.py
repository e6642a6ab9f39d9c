"""What the benchmarks of a large database share: their exports, and the timing of one command."""

import os
import subprocess
import sys
from pathlib import Path

from tools.benchmarks.measure import cpu_time
from tools.benchmarks.replay import ROOT, export_fixtures


def exports(folder):
    """The exports on the command line. Without any, the labelled reports, which are too few for a fair figure."""
    if sys.argv[1:]:
        return [Path(name).resolve() for name in sys.argv[1:]]
    return [export_fixtures(folder / "issues.json")]


def cpu_seconds(arguments, database_url):
    environment = os.environ | {"DATABASE_URL": database_url, "PYTHONPATH": str(ROOT)}
    before = cpu_time()
    command = [sys.executable, "-m", "bot", *arguments]
    subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
    return cpu_time() - before
