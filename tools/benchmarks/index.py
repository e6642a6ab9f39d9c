"""`index` of an export, over the same in release 0.2.0, in CPU time.

Usage: python -m tools.benchmarks.index [EXPORT...]
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.benchmarks.measure import cpu_time, show
from tools.benchmarks.replay import ROOT, export_fixtures, unpack_release


def exports(folder):
    """The exports on the command line. Without any, the labelled reports, which are too few for a fair figure."""
    if sys.argv[1:]:
        return [Path(name).resolve() for name in sys.argv[1:]]
    return [export_fixtures(folder / "issues.json")]


def cpu_seconds(arguments, database_url, source=ROOT):
    """Of one command, run from the checkout in `source`."""
    environment = os.environ | {"DATABASE_URL": database_url, "PYTHONPATH": str(source)}
    before = cpu_time()
    command = [sys.executable, "-m", "bot", *arguments]
    subprocess.run(command, cwd=source, env=environment, stdout=subprocess.DEVNULL, check=True)
    return cpu_time() - before


def main(folder):
    unpack_release(folder)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "bot", ROOT / "bot"], check=True)
    released = current = 0
    for number, export in enumerate(exports(folder)):
        arguments = ["index", export, "--repo", f"acme/export{number}"]
        released += cpu_seconds(arguments, f"sqlite:///{folder}/released.sqlite", folder)
        current += cpu_seconds(arguments, f"sqlite:///{folder}/current.sqlite")
    show("index of an export, over the same in 0.2.0", current / released, "<= 0.5", current <= released / 2)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
