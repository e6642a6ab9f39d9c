"""Checks the API names in the tables of `api-removed` against a real release."""

import subprocess

from packaging.version import Version

from bot.rules.catalog import Catalog
from tools.lab.environments import build

# Runs in the release's own Python, and prints those of its arguments that exist.
FIND = """
import importlib, sys

def exists(name):
    path, *parts = name.split(".")
    found = importlib.import_module(path)
    for part in parts:
        path += "." + part
        try:
            found = getattr(found, part) if hasattr(found, part) else importlib.import_module(path)
        except ImportError:
            return False
    return True

print(*filter(exists, sys.argv[1:]))
"""


def wrong_names(release: str, catalog: Catalog) -> list[str]:
    """A line for each name that this release has and the tables say it lacks, or the reverse."""
    expected = _expected(Version(release), catalog)
    done = subprocess.run([build(release), "-c", FIND, *expected], capture_output=True, text=True, check=False)
    if done.returncode:
        return [done.stderr.strip()]
    found = set(done.stdout.split())
    return [
        f"{name} is {'absent from' if exists else 'present in'} {release}"
        for name, exists in expected.items()
        if exists != (name in found)
    ]


def _expected(release: Version, catalog: Catalog) -> dict[str, bool]:
    added = catalog.causes["api-removed"]["code-needs-newer-paddle"].tables["added"]
    expected = {name: release >= Version(first) for name, first in added.items()}
    for old, new in catalog.families["api-removed"].tables["replacement"].items():
        # The last release in the lab that has the old name.
        last = Version("1.8.5" if old.startswith("paddle.fluid.") else "2.6.2")
        if release >= last:
            expected[old] = release == last
        if release.major >= 2:
            expected[new] = True
    return expected
