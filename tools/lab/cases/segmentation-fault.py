# paddle: 2.6.2 3.3.1
"""Crashes a program under `-X faulthandler`, and fails unless its Python stack is printed.

The fix is the line that the replies advise. It is tried with each signal that they advise it for.
"""

import subprocess
import sys

ADVISED_LINE = "import faulthandler, paddle; faulthandler.disable(); faulthandler.enable()"
PROGRAM = """{first_line}
import ctypes, os, signal
import paddle

def crash():
    {crash}

crash()
"""
BAD_ADDRESS = "ctypes.string_at(1, 4)"
BAD_INSTRUCTION = "os.kill(os.getpid(), signal.SIGILL)"


def prints_its_stack(first_line, crash):
    program = PROGRAM.format(first_line=first_line, crash=crash)
    run = subprocess.run([sys.executable, "-X", "faulthandler", "-c", program], capture_output=True, text=True)
    print(run.stdout + run.stderr)
    return "line 6 in crash" in run.stderr


if __name__ == "__main__":
    if "--fixed" in sys.argv:
        passed = prints_its_stack(ADVISED_LINE, BAD_ADDRESS) and prints_its_stack(ADVISED_LINE, BAD_INSTRUCTION)
    else:
        passed = prints_its_stack("", BAD_ADDRESS)
    sys.exit(0 if passed else 1)
