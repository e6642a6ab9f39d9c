"""The OCR process. Takes pictures on standard input, each after its length, and answers each with a line of JSON."""

import json
import os
import signal
import sys
from contextlib import suppress

from bot.attachments.errors import InputError


def _limit_resources(megabytes: int) -> None:
    """Lower this process's priority and cap its memory, so that the bot's own work comes first."""
    # A terminal or a platform signals every process. Were we to die first, the parent would blame the picture.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # A lower limit is in force, or the system has none of this kind.
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20, megabytes * 2**20))


def main(megabytes: int) -> None:
    """Answer until standard input ends, as it does when the parent dies."""
    _limit_resources(megabytes)
    # Whatever a native library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    while header := sys.stdin.buffer.read(4):
        data = sys.stdin.buffer.read(int.from_bytes(header))
        try:
            from bot.attachments.ocr.engine import read_picture

            answer = read_picture(data)._asdict()
        except InputError as error:
            answer = {"error": str(error)}
        except Exception as error:  # The libraries have many classes for want of memory alone.
            answer = {"error": f"OCR failed: {type(error).__name__}: {' '.join(str(error).split())[:200]}"}
        print(json.dumps(answer), file=answers)


if __name__ == "__main__":
    main(int(sys.argv[1]))
