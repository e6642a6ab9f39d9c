"""Runs the OCR in a process of its own, which is limited in time and memory."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from bot.attachments.errors import InputError
from bot.attachments.ocr.pictures import MAX_BYTES, TOO_LARGE, installed, is_picture
from bot.attachments.ocr.transcript import Transcript

# What Python and native libraries need in order to start. The process parses strangers' files, so it gets no more.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "TEMP", "TMPDIR")


class Ocr:
    """Reads one picture at a time, from any thread. The process starts when needed, and ends when idle."""

    def __init__(self, *, seconds: float = 60, megabytes: int = 1024, idle_seconds: float = 120) -> None:
        self._seconds, self._megabytes, self._idle_seconds = seconds, megabytes, idle_seconds
        self._reading = threading.Lock()
        # Never held during a reading, so that close() need not wait for one.
        self._state = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None
        self._closed = False

    def read(self, data: bytes) -> Transcript:
        """The log that the picture shows. Raises InputError."""
        if not is_picture(data):
            raise InputError("not a PNG, JPEG, WebP, GIF or BMP picture")
        if len(data) > MAX_BYTES:
            raise InputError(TOO_LARGE)
        if not installed():
            raise InputError(
                "reading a picture needs the ocr extra: run `pip install '.[ocr]'` in paddle-triage's folder"
            )
        with self._reading:
            answer = self._ask(data)
        if "error" in answer:
            raise InputError(answer["error"])
        return Transcript(answer["text"], tuple(answer["unsure_lines"]))

    def close(self) -> None:
        """End the process now. A reading under way raises InputError."""
        with self._state:
            self._closed = True
            if self._process:
                self._process.kill()
        with self._reading:
            self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, data: bytes) -> dict[str, Any]:
        started = time.monotonic()
        process = self._running()
        assert process.stdin and process.stdout
        with suppress(OSError):  # If the process has gone, the missing answer says so.
            process.stdin.write(len(data).to_bytes(4) + data)
            process.stdin.flush()
        line = process.stdout.readline()
        if line.endswith(b"\n"):
            self._kill_after(self._idle_seconds, process)
            return dict(json.loads(line))
        self._stop()
        if time.monotonic() - started >= self._seconds:
            raise InputError(f"reading the picture took more than {self._seconds:g} s")
        raise InputError(f"the OCR process ended with status {process.returncode}")

    def _running(self) -> subprocess.Popen[bytes]:
        """A live process, with the clock of one reading started."""
        self._cancel_timer()
        if self._process and self._process.poll() is not None:
            self._stop()
        with self._state:
            if self._closed:
                raise InputError("the reader is closed")
            process = self._process = self._process or self._start()
        self._kill_after(self._seconds, process)
        return process

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {
            # With -P, the process finds the modules that we find, and none in the working directory.
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
            "MALLOC_ARENA_MAX": "1",  # Or glibc keeps what each thread has freed.
            "OPENBLAS_NUM_THREADS": "1",
            "OPENCV_FOR_THREADS_NUM": "1",
            "ORT_DISABLE_TELEMETRY": "1",
        }
        command = [sys.executable, "-P", "-m", "bot.attachments.ocr.worker", str(self._megabytes)]
        try:
            return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        except OSError as error:
            raise InputError(f"the OCR process did not start: {error}") from None

    def _kill_after(self, seconds: float, process: subprocess.Popen[bytes]) -> None:
        def end() -> None:
            process.kill()
            process.wait()

        self._cancel_timer()
        self._timer = threading.Timer(seconds, end)
        self._timer.daemon = True
        self._timer.start()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            # One that has just fired must finish, or it would kill the process in the next reading.
            self._timer.join()

    def _stop(self) -> None:
        self._cancel_timer()
        with self._state:
            process, self._process = self._process, None
        if process:
            # Leaving the block closes the pipes and waits. A picture half written cannot be flushed.
            with suppress(OSError), process:
                process.kill()
