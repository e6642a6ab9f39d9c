"""A private PostgreSQL cluster on loopback, which tests may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

MISSING = "PostgreSQL (install postgresql)"
# Each test's database is hundreds of files, which take a slow disk longer to make and delete than the test takes.
_MEMORY = Path("/dev/shm")


def _has_room(folder):
    return folder.is_dir() and shutil.disk_usage(folder).free > 2 << 30


def find_binaries():
    """The folder that holds initdb, or None. Debian keeps it off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    folders = [initdb.parent for initdb in Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return max(folders, key=lambda folder: float(folder.parent.name), default=None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, binaries):
        self.binaries = binaries
        self.port = free_port()
        # Not pytest's tmp_path, which the unprivileged user could not enter.
        self.folder = Path(
            tempfile.mkdtemp(prefix="paddle-triage-postgres-", dir=_MEMORY if _has_room(_MEMORY) else None)
        )
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        self.running = False

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=triage", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        if not self.running:
            options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
            self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", f"--options={options}")
            self.running = True

    def stop(self):
        """Stop as a crash would: connections are cut, and the next start recovers from the log."""
        if self.running:
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")
            self.running = False

    def url(self, database):
        # The scheme that Heroku gives, and SQLAlchemy rejects.
        return f"postgres://triage@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [self.binaries / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")
