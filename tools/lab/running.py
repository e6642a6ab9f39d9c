"""Runs a script in one of the lab's environments."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools.lab.environments import LabError

OCR = Path(__file__).parent / "ocr"
TIME_LIMIT = 300
ASKED_FOR_NETWORK = 97
OFFLINE = {
    "PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK": "True",
    "PYTHONPATH": str(OCR / "offline"),
    "LAB_NETWORK_STATUS": str(ASKED_FOR_NETWORK),
}


@dataclass(frozen=True)
class Run:
    status: int
    output: str


def run_python(python: Path, arguments: list[str], folder: Path, home: Path, *, offline: bool) -> Run:
    """Raises LabError if the script takes too long or, when `offline`, reaches for the network."""
    # Nothing else is passed on, since the caller's FLAGS_* and GLOG_* would change what Paddle prints.
    variables = {
        "HOME": str(home),
        "PATH": f"{python.parent}{os.pathsep}{os.defpath}",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONUNBUFFERED": "1",
    }
    if offline:
        variables |= OFFLINE
    try:
        done = subprocess.run(
            [python, *arguments],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIME_LIMIT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise LabError(f"the script did not end within {TIME_LIMIT} seconds") from None
    output = done.stdout.decode(errors="replace")
    if offline and done.returncode == ASKED_FOR_NETWORK:
        raise LabError(f"the script reached for the network: give every model a local folder\n{output}")
    return Run(done.returncode, output)
