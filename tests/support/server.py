"""The real `paddle-triage serve` as a child process, for the tests, the demo, the soak and the benchmarks."""

import os
import re
import subprocess
import sys
import time
import uuid
from pathlib import Path

import requests
import sqlalchemy as sa
from prometheus_client.parser import text_string_to_metric_families

from bot.server.storage.database import parse_url

ROOT = Path(__file__).parents[2]
PATIENCE = 120
_OURS = ("GITHUB_", "TRIAGE_", "DATABASE_URL", "HOST", "PORT", "DYNO", "DBOS")


def report(name):
    """The text of one of the first reports."""
    return (ROOT / "fixtures" / "first" / f"{name}.txt").read_text(encoding="utf-8")


def environment(settings):
    """This process's environment with only the given settings, so that no real credentials or database get in."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
    given = {name: str(value) for name, value in settings.items() if value is not None}
    return inherited | {"PYTHONPATH": str(ROOT), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"} | given


def wait_for(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            code = condition.__code__
            raise TimeoutError(f"the condition at {code.co_filename}:{code.co_firstlineno} never came true")
        time.sleep(0.05)
    return value


def execute(database_url, statement):
    """Run a statement in which {dbos} stands for the prefix of DBOS's tables."""
    engine = sa.create_engine(parse_url(database_url), poolclass=sa.NullPool)
    with engine.begin() as connection:
        result = connection.execute(sa.text(statement.format(dbos="" if engine.name == "sqlite" else "dbos.")))
        return result.all() if result.returns_rows else None


class Server:
    def __init__(self, folder, settings, *arguments):
        assert settings["GITHUB_API_URL"].startswith("http://127.0.0.1:")
        self.url = None
        self.http = requests.Session()
        self.http.trust_env = False
        self._log = Path(folder) / f"server-{uuid.uuid4().hex[:8]}.log"
        self._log.touch()
        self.process = self._spawn(folder, {"PORT": 0} | settings, ["serve", *map(str, arguments)])

    def _spawn(self, folder, settings, arguments):
        command = [sys.executable, "-m", "bot", *arguments]
        with self._log.open("ab") as log:
            return subprocess.Popen(
                command, cwd=folder, env=environment(settings), stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def __enter__(self):
        try:
            return self.ready()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def listening(self):
        if found := re.search(r"listening on (http://\S+)\n", self.log):
            self.url = found[1]
        return self.url is not None

    def ready(self):
        wait_for(lambda: self.listening() or self.process.poll() is not None)
        assert self.url, f"The server did not start:\n{self.log}"
        return self

    def exit_code(self):
        return self.process.wait(PATIENCE)

    def stop(self):
        self.process.terminate()
        return self.exit_code()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()

    def post(self, body, headers):
        return self.http.post(f"{self.url}/webhook", data=body, headers=headers, timeout=PATIENCE)

    def send(self, *deliveries):
        """Each delivery's status."""
        return [self.post(delivery.body, delivery.headers).status_code for delivery in deliveries]

    def get(self, path):
        return self.http.get(self.url + path, timeout=PATIENCE)

    def metric(self, name, **labels):
        """The sum of the samples that have this name and these labels."""
        # Parsing the whole page at every poll would cost more than the server's work.
        lines = [line for line in self.get("/metrics").text.splitlines() if line.startswith(name)]
        families = text_string_to_metric_families("\n".join(lines))
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def settle(self, seconds=PATIENCE):
        """Wait until no issue has work outstanding."""
        wait_for(lambda: self.metric("triage_queue_depth") == 0, seconds)

    def scan(self):
        """Wait for a catch-up scan that began after this call, and for its jobs. Assumes one repository."""
        before = self.metric("triage_catch_up_scans_total", result="done")
        wait_for(lambda: self.metric("triage_catch_up_scans_total", result="done") >= before + 2)
        wait_for(lambda: self.metric("triage_queue_depth") == 0)
