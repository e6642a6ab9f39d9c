"""Takes out of a script's output whatever tells one machine, or one run, from another."""

import re
from collections.abc import Mapping
from pathlib import Path

# Each stand-in has the shape of what it replaces, so that the bot still meets a realistic log.
VARYING = [
    (r"\b([IWEF])\d{4} \d\d:\d\d:\d\d\.\d{6} +\d+ ", r"\g<1>0101 00:00:00.000000  1000 "),
    (r"\b\d{4}-\d\d-\d\d \d\d:\d\d:\d\d([,.]\d+)?", "2025-01-01 00:00:00,000"),
    (r"\b0x[0-9a-fA-F]{9,16}", "0x7f0000000000"),
    (r"(Aborted at |date -d @)\d+", r"\g<1>1735689600"),
    (r"(\(@)0x[0-9a-f]{6,}", r"\g<1>0x7f0000000000"),
    (r"(?i)\b(pids?(?:\(s\))?:? ?)\d+", r"\g<1>1000"),
    (r"/tmp/tmp[a-z0-9_]{8}", "/tmp/tmp00000000"),
    # Paddle's conversion to a static graph writes modules with random names, in a folder named after the process.
    (r"(to_static_tmp/)\d+(/\w+)[a-z0-9_]{8}\.py", r"\g<1>1000\g<2>00000000.py"),
    (r"[ \t]+\n", "\n"),
]

# Paddle prints these on import, or not, depending on the machine's tools.
MACHINE_WARNING = re.compile(r"^(which: no ccache .*|.*UserWarning: No ccache found.*\n.*)\n", re.MULTILINE)


def neutral(output: str, folders: Mapping[Path, str]) -> str:
    """`output` with each folder renamed, and with fixed times, addresses and process ids."""
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        output = output.replace(str(folder), folders[folder])
    for varying, fixed in VARYING:
        output = re.sub(varying, fixed, output)
    return MACHINE_WARNING.sub("", output).strip("\n") + "\n"
