"""Rewrite responses/versions/wheels.toml from PyPI's metadata. It asks pip, so a configured mirror is used."""

import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from email import message_from_bytes
from pathlib import Path

import rtoml
from packaging.requirements import Requirement
from packaging.tags import sys_tags
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from bot.base import RESPONSES

TABLE = RESPONSES / "versions/wheels.toml"
# Each package, and the oldest of its releases that is worth advising.
OLDEST = {
    "paddlepaddle": "1.8",
    "paddlepaddle-gpu": "1.8",
    "paddleocr": "2.6",
    "paddlex": "2.1",
    "paddlenlp": "2.4",
    "paddle2onnx": "1.0",
    "numpy": "1.19",
}
# Requirements on these are recorded.
TRACKED = {*OLDEST, "protobuf"}
# The GPU package requires what the CPU one does, and NumPy requires nothing.
NOT_DOWNLOADED = {"paddlepaddle-gpu", "numpy"}
PLATFORMS = {
    "linux-x86_64": r"manylinux.*x86_64",
    "linux-arm64": r"manylinux.*aarch64",
    "windows-x86_64": r"win_amd64",
    "macos-x86_64": r"macosx.*(x86_64|intel|universal2)",
    "macos-arm64": r"macosx.*(arm64|universal2)",
}
HEADER = """\
# The newest release of each series on PyPI: its wheels, and what it requires of the other packages here.
# `make compatibility` writes this file. What package metadata cannot tell is in compatibility.toml.
"""


def pip(*arguments):
    run = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"pip {' '.join(arguments)} failed, and {TABLE.name} is unchanged:\n{run.stderr[-2000:]}")
    return run.stdout


def published_wheels(package):
    """The tags of each release. pip names the files that it finds only in its debug log."""
    log = pip("index", "versions", package, "--pre", "--ignore-requires-python", "-vv")
    tags = defaultdict(set)
    for file in set(re.findall(r"/([\w.-]+\.whl)", log)):
        _, version, _, file_tags = parse_wheel_filename(file)
        # The suffix of a GPU wheel names its CUDA, not a release.
        tags[Version(str(version).partition(".post")[0])] |= file_tags
    # pip offers every release that suits this machine, unless it is yanked.
    offered = set(map(Version, re.search(r"Available versions: (.*)", log)[1].split(", ")))
    suitable = set(sys_tags())
    return {version: found for version, found in tags.items() if version in offered or found.isdisjoint(suitable)}


def newest_of_each_series(versions, oldest):
    """A pre-release stands only for a newest series that has no final release yet."""
    versions = sorted(version for version in versions if version >= Version(oldest))
    finals = {version.release[:2]: version for version in versions if not version.is_prerelease}
    return sorted(({versions[-1].release[:2]: versions[-1]} | finals).values())


def pythons_by_platform(tags):
    """For each platform, the Pythons that have a wheel. A wheel for any Python gives no entry."""
    pythons = defaultdict(set)
    for tag in tags:
        for platform, source in PLATFORMS.items():
            if tag.interpreter.startswith("cp") and re.fullmatch(source, tag.platform):
                pythons[platform].add(f"{tag.interpreter[2]}.{tag.interpreter[3:]}")
    return {platform: sorted(pythons[platform], key=Version) for platform in PLATFORMS if platform in pythons}


def requirements(package, version, tags):
    """The Pythons that a release accepts, and its requirements on tracked packages."""
    tag = max((tag for tag in tags if "any" in tag.platform or "linux" in tag.platform), key=str)
    python = tag.interpreter[2:] if tag.interpreter.startswith("cp") else "310"
    with tempfile.TemporaryDirectory() as folder:
        target = ("--platform", tag.platform, "--python-version", python, "--only-binary", ":all:")
        pip("download", f"{package}=={version}", "--no-deps", "--ignore-requires-python", "--dest", folder, *target)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            name = next(name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
            metadata = message_from_bytes(wheel.read(name))
    requires = []
    for requirement in map(Requirement, metadata.get_all("Requires-Dist", [])):
        is_optional = "extra" in str(requirement.marker)
        if canonicalize_name(requirement.name) in TRACKED and requirement.specifier and not is_optional:
            requirement.extras = set()
            requires.append(str(requirement))
    return {"python": metadata["Requires-Python"], "requires": sorted(requires)}


def release_table(package, version, release):
    lines = [f'[{package}."{version}"]', f'source = "https://pypi.org/project/{package}/{version}/"']
    lines += [f"{key} = {json.dumps(release[key])}" for key in ("python", "requires") if release.get(key)]
    lines += [f"wheels.{platform} = {json.dumps(pythons)}" for platform, pythons in release["wheels"].items()]
    return "\n".join(lines) + "\n"


def main():
    known = rtoml.load(TABLE) if TABLE.exists() else {}
    tables = [HEADER]
    for package, oldest in OLDEST.items():
        wheels = published_wheels(package)
        if not wheels:
            sys.exit(f"pip's log names no wheel of {package}, and {TABLE.name} is unchanged")
        for version in newest_of_each_series(wheels, oldest):
            # A release's requirements never change, but wheels are added and deleted.
            release = known.get(package, {}).get(str(version))
            if release is None:
                print(f"new: {package} {version}", flush=True)
                release = {} if package in NOT_DOWNLOADED else requirements(package, version, wheels[version])
            tables.append(release_table(package, version, release | {"wheels": pythons_by_platform(wheels[version])}))
    TABLE.write_text("\n".join(tables), "utf-8")


if __name__ == "__main__":
    main()
