"""A job that begins before DBOS claims it keeps every promise of one that does not."""

import threading

from bot.github.refs import IssueRef, Repository
from bot.service.backlog import Job, Priority, Task, lane_of
from bot.service.head_start import HeadStart
from tests.service.server import PATIENCE, report, wait_for
from tests.service.test_processes import NO_CATCH_UP, posts, running_job

JOB = Job("id", Task(IssueRef(repository=Repository(name="acme/ocr", id=1), number=1), Priority.DELIVERED))


def test_only_an_idle_process_whose_queue_works_gives_one_and_its_lane_waits():
    may_end, ended, order = threading.Event(), threading.Event(), []
    head_start = HeadStart(lambda *_: may_end.wait(PATIENCE) and order.append("early"), ended.set)

    def claim(number):
        with head_start.claimed(lane_of(1, number)):
            assert not head_start.offer(JOB)
            order.append(number)

    assert not head_start.offer(JOB)
    claim(0)
    assert head_start.offer(JOB)
    same_lane = threading.Thread(target=claim, args=(1,))
    same_lane.start()
    claim(2)
    may_end.set()
    same_lane.join()
    assert order == [0, 2, "early", 1]
    assert ended.wait(PATIENCE)


def idle_server(start, github, repo):
    """One that has answered an issue, so that its next job starts early."""
    server = start(**NO_CATCH_UP)
    repo.open_issue("训练报错", report("evaluator"))
    server.send(*github.take_deliveries())
    server.settle()
    return server


def test_a_drain_waits_for_it(start, github, repo):
    server = idle_server(start, github, repo)
    issue, gate = running_job(server, github, repo)
    wait_for(lambda: server.process.terminate() or "draining" in server.log)
    gate.open()
    assert server.exit_code() == 0
    assert (len(issue.answers), len(issue.labels)) == (1, 1)


def test_after_a_crash_the_queue_finishes_it(start, github, repo):
    server = idle_server(start, github, repo)
    issue, _ = running_job(server, github, repo)
    server.kill()
    github.fail("500", path=r"/issues$", times=None)
    start(**NO_CATCH_UP).settle()
    assert (len(issue.answers), len(posts(github))) == (1, 2)
