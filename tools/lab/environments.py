"""One virtual environment for each Paddle release that the lab runs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / ".cache" / "lab"


class LabError(Exception):
    """The lab cannot go on; the message says what to do."""


@dataclass(frozen=True)
class Release:
    """What one environment holds."""

    paddle: str
    python: str
    # A suite, and what Paddle needs and does not ask for.
    also: tuple[str, ...]

    @property
    def has_ocr(self) -> bool:
        return any(requirement.startswith("paddleocr") for requirement in self.also)


RELEASES = {
    "1.8.5": Release("1.8.5", "3.7", ("protobuf<3.21",)),
    "2.6.2": Release("2.6.2", "3.11", ("setuptools",)),
    "3.3.1": Release("3.3.1", "3.11", ("setuptools",)),
    "ocr-3.7.0": Release("3.3.1", "3.11", ("setuptools", "paddleocr==3.7.0", "paddlex==3.7.2")),
}


def build(release: str) -> Path:
    """The Python of an environment with this release in it, which is built if it is absent or out of date."""
    folder = HOME / release
    python = folder / "bin" / "python"
    requirements = [f"paddlepaddle=={RELEASES[release].paddle}", *RELEASES[release].also]
    # Written last, so that an interrupted installation is done again.
    receipt = folder / "requirements.txt"
    wanted = "\n".join(requirements) + "\n"
    if python.exists() and receipt.exists() and receipt.read_text() == wanted:
        return python

    print(f"Installing {release} in {folder.relative_to(ROOT)}", flush=True)
    base = find_python(RELEASES[release].python)
    shutil.rmtree(folder, ignore_errors=True)
    for arguments in (
        ["venv", "--python", base, folder],
        ["pip", "install", "--compile-bytecode", "--python", python, *requirements],
    ):
        done = _uv(*arguments)
        if done.returncode:
            raise LabError(f"Could not install {release} (the lab needs x86-64 Linux):\n{done.stderr.strip()}")
    receipt.write_text(wanted)
    return python


def find_python(version: str) -> Path:
    """An interpreter of this version, such as `3.7`."""
    for candidate in _candidates(version):
        if _version_of(candidate) == version:
            return candidate
    raise LabError(
        f"The lab needs Python {version}, which is not on PATH or in pyenv, and which uv could not download. "
        f"Put `python{version}` on PATH, for example with `pyenv install {version}` or "
        f"`conda create -n py{version} python={version}`, or leave out the releases that need it with --release."
    )


def _candidates(version: str) -> Iterator[Path]:
    yield Path(sys.executable)
    if on_path := shutil.which(f"python{version}"):
        yield Path(on_path)
    # pyenv's shim on PATH fails unless that version is the selected one.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from sorted(pyenv.glob(f"versions/{version}.*/bin/python"))
    if from_uv := _python_from_uv(version):
        yield from_uv


def _python_from_uv(version: str) -> Path | None:
    if _uv("python", "find", "--system", version).returncode:
        _uv("python", "install", "--no-bin", version)
    found = _uv("python", "find", "--system", version).stdout.strip()
    return Path(found) if found else None


def _version_of(python: Path) -> str | None:
    code = "import sys; print('%d.%d' % sys.version_info[:2])"
    try:
        return subprocess.run([python, "-c", code], capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _uv(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        from uv import find_uv_bin
    except ImportError:
        raise LabError("The lab needs uv: run `make lab`, or `pip install -e '.[lab]'`.") from None
    return subprocess.run([find_uv_bin(), *arguments], capture_output=True, text=True, check=False)
