"""The real `serve` command, in a process forked from one that has done its imports. Those are most of a start."""

import multiprocessing
import os
import subprocess

from tests.support.server import Server, environment

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["__main__", "tests.support.preloaded"])


class ForkedServer(Server):
    def _spawn(self, folder, settings, arguments):
        return _Process(str(folder), environment(settings), str(self._log), arguments)


class _Process:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, *arguments):
        self._process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        self.pid, self.terminate, self.kill = self._process.pid, self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("serve", timeout)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _serve(folder, variables, log, arguments):
    from bot.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    main(arguments, prog_name="paddle-triage")
