"""A seeded fault run: real servers are killed, and GitHub and the database fail, while people file issues."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle
from random import Random

import requests

from tests.support.indexed import stored_threads
from tests.support.server import Server, wait_for
from tests.support.standin import StandIn
from tools.soak.memory import MOST_GROWTH, megabytes_after_load
from tools.soak.stories import STORIES, known_error, prepare

FAULTS = ("500", "502", "503", "504", "drop")
LIMITS = ("rate-limit", "secondary-limit", "429")
# The defaults, scaled down so that a run takes minutes.
SETTINGS = {
    "TRIAGE_CATCH_UP_SECONDS": 5,
    "TRIAGE_TAKEOVER_SECONDS": 6,
    "TRIAGE_RETRY_SECONDS": 0.01,
    "TRIAGE_RECHECK_SECONDS": 5,
    "TRIAGE_PURGE_SECONDS": 10,
    "TRIAGE_ATTEMPTS": 30,
}


def run(folder, postgres=None, *, issues, kills, seed, seconds, weigh=False, server=Server, **settings):
    """What is wrong at the end, and a tally of what happened. With `postgres`, two processes run."""
    database_url = postgres.new_database() if postgres else f"sqlite:///{folder}/soak.sqlite"
    with StandIn() as github, ThreadPoolExecutor(8) as senders:
        settings = github.environment("app") | SETTINGS | settings | {"DATABASE_URL": database_url}
        soak = Soak(github, senders, Random(seed), settings, partial(server, folder))
        try:
            soak.begin(processes=2 if postgres else 1)
            for round_ in range(kills):
                soak.open_issues(issues * (round_ + 1) // kills - soak.tally["issues"])
                if postgres and round_ == kills // 3:
                    soak.restart_database(postgres)
                soak.kill(for_good=bool(postgres) and round_ == 3 * kills // 4)
            faults = soak.end(seconds)
            if weigh:
                empty_url = postgres.new_database() if postgres else f"sqlite:///{folder}/empty.sqlite"
                faults += soak.memory_faults(empty_url)
            return faults, soak.tally
        finally:
            for running in soak.servers:
                running.kill()


class Soak:
    def __init__(self, github, senders, random, settings, launch):
        self.github, self.senders, self.random, self.settings, self.launch = github, senders, random, settings, launch
        self.repos = [github.repository(f"PaddlePaddle/Repo{n}", installation=1 + n % 2) for n in range(3)]
        self.servers, self.stories, self.endings, self.late, self.sending = [], [], [], [], []
        self.tally = Counter()
        self.scripts = cycle(random.sample(STORIES, len(STORIES)))

    def begin(self, processes):
        """Service in a repository starts with a delivered opening, so each gets one before the faults do."""
        for repo in self.repos:
            prepare(repo)
        self.github.take_deliveries()
        self.servers += [self.launch(self.settings) for _ in range(processes)]
        for server in self.servers:
            server.ready()
            wait_for(lambda server=server: server.metric("triage_index_threads") == len(self.repos))
        for repo in self.repos:
            self._open(known_error, repo)
        self.servers[0].send(*self.github.take_deliveries())
        self.servers[0].settle()
        self.github.fail_randomly(0.1, seed=self.random.getrandbits(32), kinds=FAULTS)

    def open_issues(self, count):
        for _ in range(count):
            self._open(next(self.scripts), self.random.choice(self.repos))
        self.github.fail(self.random.choice(LIMITS), seconds=1)
        self._deliver()

    def kill(self, *, for_good):
        """Kill a process in the middle of its work. People carry on while it is away."""
        before = len(self.github.writes)
        busy = time.monotonic() + 4
        wait_for(lambda: len(self.github.writes) > before or time.monotonic() > busy)
        time.sleep(self.random.uniform(0, 0.3))
        victim = self.random.choice(self.servers)
        victim.kill()
        self.tally["kills"] += 1
        self._advance()
        self._deliver()
        self.servers.remove(victim)
        if for_good:
            self.tally["processes killed for good"] += 1
        else:
            self.servers.append(self.launch(self.settings))
            self.servers[-1].ready()

    def restart_database(self, postgres):
        postgres.stop()
        self._advance()
        self._deliver()
        time.sleep(self.settings["TRIAGE_TAKEOVER_SECONDS"])  # Long enough to pass for the others' death.
        postgres.start()
        self.tally["database restarts"] += 1

    def end(self, seconds):
        """Wait, with GitHub still failing, until all is right. Then let a clean catch-up try to disturb it."""
        deadline = time.monotonic() + seconds
        while (self.stories or self.late or self._faults()) and time.monotonic() < deadline:
            self._advance()
            self._deliver()
            time.sleep(0.5)
        self.github.heal()
        server = self.servers[0]
        scans = server.metric("triage_catch_up_scans_total", result="done") + len(self.repos)
        wait_for(lambda: server.metric("triage_catch_up_scans_total", result="done") > scans, seconds)
        server.settle(seconds)
        with suppress(TimeoutError):
            wait_for(lambda: time.sleep(0.5) or not self._stored_faults(server), max(deadline - time.monotonic(), 30))
        self._count(server)
        faults = self._faults() + self._stored_faults(server)
        if self.stories:
            faults.append(f"{len(self.stories)} people are still waiting for an answer")
        if failed := server.metric("triage_failed_issues"):
            faults.append(f"{failed:.0f} jobs ran out of attempts")
        return faults

    def memory_faults(self, empty_url):
        """Compare two new processes under the same load: one on all that this run has stored, and one on nothing."""
        for server in self.servers:
            server.stop()
        with self.launch(self.settings) as server:
            full = round(megabytes_after_load(server, self.github, self.repos[0]))
        with StandIn() as github:
            repo = github.repository(self.repos[0].name)
            with self.launch(self.settings | github.environment("app") | {"DATABASE_URL": empty_url}) as server:
                empty = round(megabytes_after_load(server, github, repo))
        self.tally["MB on an empty database"], self.tally["MB on the final database"] = empty, full
        if full > MOST_GROWTH * empty:
            return [f"a process takes {full} MB on the final database, and {empty} MB on an empty one"]
        return []

    def _count(self, server):
        self.tally["threads indexed"] = int(server.metric("triage_index_threads"))
        self.tally["verdicts counted"] = int(server.metric("triage_feedback"))
        self.tally["answers with links"] = sum(
            " links=" in answer.body for ending in self.endings for answer in ending.issue.answers
        )
        self.tally.update(f"deliveries {sent.result()}" for sent in self.sending)
        self.tally["API requests"] = len(self.github.requests)
        self.tally["API requests failed"] = sum(
            not request.status or request.status >= 500 for request in self.github.requests
        )
        self.tally["API requests limited"] = sum(request.status in (403, 429) for request in self.github.requests)
        self.tally["answers"] = sum(len(ending.issue.answers) for ending in self.endings)
        self.tally["duplicates removed"] = sum(
            request.method == "DELETE" and "/comments/" in request.path for request in self.github.writes
        )

    def _stored_faults(self, server):
        """Where the index and the feedback differ from GitHub."""
        faults = []
        for repo in self.repos:
            stored = stored_threads(self.settings["DATABASE_URL"], repo.name)
            stale = [n for n, issue in repo.issues.items() if n not in stored or stored[n].body != issue.body]
            if stale:
                faults.append(f"{repo.name}: the index lacks, or has an old text of, {stale}")
        issues = [issue for repo in self.repos for issue in repo.issues.values()]
        verdicts = Counter(verdict for ending in self.endings for verdict in ending.feedback)
        figures = [
            ("triage_index_threads", {}, len(issues)),
            ("triage_answers", {}, sum(len(issue.answers) for issue in issues)),
            *(("triage_feedback", {"verdict": name}, verdicts[name]) for name in ("helped", "not_helped", "wrong")),
        ]
        for name, labels, expected in figures:
            if (found := server.metric(name, **labels)) != expected:
                faults.append(f"{name} {labels} is {found:.0f}, not {expected}")
        return faults

    def _faults(self):
        return [fault for ending in self.endings for fault in ending.faults()]

    def _open(self, story, repo):
        self.tally["issues"] += 1
        steps = story(repo, f"reporter{self.random.randrange(200)}", self.random)
        self.stories.append((steps, next(steps)))

    def _advance(self):
        stories, self.stories = self.stories, []
        for steps, condition in stories:
            try:
                self.stories.append((steps, next(steps) if condition() else condition))
            except StopIteration as end:
                self.endings.append(end.value)

    def _deliver(self):
        """As GitHub does at its worst: some lost, some twice, some late, out of order, and none sent again."""
        now, self.late = self.late, []
        for delivery in self.github.take_deliveries():
            copies = self.random.choices((0, 1, 2), (5, 80, 15))[0]
            self.tally["deliveries never sent"] += copies == 0
            self.tally["deliveries sent twice"] += copies == 2
            for _ in range(copies):
                (self.late if self.random.random() < 0.1 else now).append(delivery)
        self.random.shuffle(now)
        urls = [server.url for server in self.servers if server.process.poll() is None]
        for delivery in now:
            self.sending.append(self.senders.submit(_send, delivery, self.random.choice(urls) if urls else None))


def _send(delivery, url):
    if url is None:
        return "not answered"
    with requests.Session() as http:
        http.trust_env = False
        try:
            reply = http.post(f"{url}/webhook", data=delivery.body, headers=delivery.headers, timeout=10)
        except requests.RequestException:
            return "not answered"
    return f"answered {reply.status_code}"
