"""The real server on SQLite, with pacing off, beside bare yardsticks in the same run."""

import asyncio
import hmac
import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median

import click
import psutil
from github import Auth, Github

from tests.support.server import ROOT, Server, environment, report, wait_for
from tests.support.standin import StandIn
from tools.benchmarks.measure import show

CONNECTIONS = 32
BURST = 2000
DELIVERY_BYTES = 20_000
ROUNDS = 5
TITLE, BODY = "训练报错", report("evaluator")
# Memory depends on variety: patterns are compiled, and their automata grow, as different errors come by.
VARIED = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("fixtures/*/*.txt"))]


@contextmanager
def running(*, indexed):
    """A warm server: it has answered one issue. Catch-up has run, and will not again."""
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        repo = github.repository("PaddlePaddle/Paddle")
        github.graphql.enabled &= indexed
        with Server(folder, github.environment("app") | {"TRIAGE_CATCH_UP_SECONDS": 86400}) as server:
            wait_for(lambda: server.metric("triage_catch_up_scans_total"))
            repo.open_issue(TITLE, BODY)
            server.send(*github.take_deliveries())
            server.settle()
            github.take_deliveries()
            yield server, github, repo


@contextmanager
def bare_handler(secret):
    with tempfile.TemporaryDirectory() as folder:
        command, settings = [sys.executable, "-m", "tools.benchmarks.bare"], {"GITHUB_WEBHOOK_SECRET": secret}
        with subprocess.Popen(command, cwd=folder, env=environment(settings), stdout=subprocess.PIPE) as process:
            try:
                yield f"http://127.0.0.1:{int(process.stdout.readline())}"
            finally:
                process.kill()


def openings(github, repo, count):
    """The opening deliveries of as many new issues."""
    github.take_deliveries()
    for number in range(count):
        repo.open_issue(TITLE, VARIED[number % len(VARIED)], author=f"reporter{number}")
    deliveries = github.take_deliveries()
    return [delivery.payload for delivery in deliveries if delivery.payload["action"] == "opened"]


def signed(payload, secret):
    """All of an HTTP request but its first line, with the issue's text cut or padded to make 20 KB."""
    room = DELIVERY_BYTES - len(json.dumps(payload | {"issue": payload["issue"] | {"body": ""}}))
    text = payload["issue"]["body"][:room].ljust(room)
    body = json.dumps(payload | {"issue": payload["issue"] | {"body": text}}).encode()
    signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
    head = "Host: 127.0.0.1\r\nContent-Type: application/json\r\nX-GitHub-Event: issues\r\n"
    return f"{head}X-Hub-Signature-256: sha256={signature}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def burst(url, path, requests):
    """Deliveries a second, and the slowest one's seconds. Raw sockets, so that the client is not what is measured."""
    waiting, slowest = iter(requests), 0

    async def connection():
        nonlocal slowest
        reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
        for request in waiting:
            sent = time.perf_counter()
            writer.write(f"POST {path} HTTP/1.1\r\n".encode() + request)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 20"), head
            await reader.readexactly(int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]))
            slowest = max(slowest, time.perf_counter() - sent)
        writer.close()

    async def connections():
        await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))

    began = time.perf_counter()
    asyncio.run(connections())
    return len(requests) / (time.perf_counter() - began), slowest


def ignored_events(server, github, repo, bare, secret):
    """The dearest kind to ignore: an `issues` event, which must be parsed to learn its action."""
    [payload] = openings(github, repo, 1)
    requests = [signed(payload | {"action": "assigned"}, secret)] * BURST
    rounds = [(burst(server.url, "/webhook", requests)[0], burst(bare, "/ignored", requests)[0]) for _ in range(ROUNDS)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    show(f"Ignored events, rate against a bare handler ({theirs:.0f}/s)", ours / theirs, ">= 0.8", ours >= 0.8 * theirs)


def requests_and_latency(server, github, repo, setting):
    token = github.environment("token")["GITHUB_TOKEN"]
    github.environment("app")
    client = Github(
        auth=Auth.Token(token), base_url=github.url, seconds_between_requests=None, seconds_between_writes=None
    ).requester
    ours, theirs, counts, stored, started = [], [], [], [], []
    for number in range(30):
        twin = repo.open_issue(TITLE, BODY)
        issue = repo.open_issue(TITLE, BODY, author=f"reporter{number}")
        delivery = github.take_deliveries()[-1]
        github.requests.clear()
        began = time.monotonic()
        server.send(delivery)
        stored.append(time.monotonic() - began)
        wait_for(lambda issue=issue: issue.labels)
        server.settle()
        made = list(github.requests)
        counts.append(len(made))
        comment = next(request for request in made if request.method == "POST" and request.path.endswith("/comments"))
        started.append(made[0].at - began)
        ours.append(comment.at - began)

        began = time.monotonic()
        for request in made[: made.index(comment) + 1]:
            path = request.path.replace(f"/issues/{issue.number}", f"/issues/{twin.number}")
            body = {"body": issue.answers[0].body} if request is comment else None
            client.requestJsonAndCheck(request.method, path, input=body)
        theirs.append(github.requests[-1].at - began)
        time.sleep(0.05)
    show("API requests for a new issue", max(counts), "<= 5", max(counts) <= 5)
    ratio = median(ours) / median(theirs)
    show(
        f"Delivery to comment, {setting}, against bare PyGithub ({median(theirs) * 1000:.1f} ms)",
        ratio,
        "<= 5",
        ratio <= 5,
    )
    for part, seconds in {
        "storing and acknowledging the delivery": median(stored),
        "starting the job": median(started) - median(stored),
        "reading, diagnosing and commenting": median(ours) - median(started),
    }.items():
        show(f"  of which {part}, ms", seconds * 1000, "none", True)

    issue.edit(body=BODY + "\n")
    github.requests.clear()
    server.send(*github.take_deliveries()[-1:])
    server.settle()
    show("Writes for an edit that changes nothing", len(github.writes), "0", not github.writes)


def new_issues(github, count, secret):
    """The signed openings of as many varied issues, in three repositories."""
    github.record_deliveries = True
    repos = [github.repository(f"PaddlePaddle/Repo{number}") for number in range(3)]
    payloads = [payload for repo in repos for payload in openings(github, repo, -(-count // len(repos)))]
    github.record_deliveries = False
    github.requests.clear()
    return [signed(payload, secret) for payload in payloads[:count]]


def memory(server, github, secret, issues):
    """Five bursts of new issues, each answered in full."""
    process, megabytes, rates = psutil.Process(server.process.pid), [], []
    for _ in range(ROUNDS):
        requests = new_issues(github, issues // ROUNDS, secret)
        began = time.perf_counter()
        burst(server.url, "/webhook", requests)
        wait_for(lambda: time.sleep(0.5) or not server.metric("triage_queue_depth"), seconds=900)
        rates.append(len(requests) / (time.perf_counter() - began))
        megabytes.append(process.memory_info().rss / 1e6)
    assert server.metric("triage_jobs_total", result="done") >= issues
    show("Issues answered a second", median(rates), "none", True)
    show("Server's resident memory at its highest, no index, MB", max(megabytes), "< 150", max(megabytes) < 150)
    growth = megabytes[-1] / megabytes[0]
    show(
        f"Server's memory after {issues:,} issues, against after {issues // ROUNDS:,}", growth, "<= 1.1", growth <= 1.1
    )


def stored_deliveries(server, github, bare, secret):
    """Bursts of new issues, on top of a growing backlog. The server is paused while the yardstick runs."""
    process, ratios, slowest = psutil.Process(server.process.pid), [], 0
    for _ in range(ROUNDS):
        process.suspend()
        requests = new_issues(github, BURST, secret)
        theirs, _ = burst(bare, "/stored", requests)
        process.resume()
        ours, seconds = burst(server.url, "/webhook", requests)
        ratios.append((ours / theirs, theirs))
        slowest = max(slowest, seconds)
    ratio, theirs = sorted(ratios)[ROUNDS // 2]
    show(f"Stored deliveries, rate against a bare synced insert ({theirs:.0f}/s)", ratio, ">= 0.4", ratio >= 0.4)
    show("Slowest acknowledgement in those bursts, s", slowest, "<= 2", slowest <= 2)


@click.command()
@click.option("--issues", default=2000, show_default=True, help="How many are answered while memory is watched.")
def main(issues):
    secret = StandIn.SECRET
    with bare_handler(secret) as bare:
        with running(indexed=True) as (server, github, repo):
            ignored_events(server, github, repo, bare, secret)
            requests_and_latency(server, github, repo, "with twins")
            stored_deliveries(server, github, bare, secret)
        with running(indexed=False) as (server, github, repo):
            requests_and_latency(server, github, repo, "no index")
            memory(server, github, secret, issues)


if __name__ == "__main__":
    main()
