"""Write pacing, on a clock that only sleeping moves."""

import heapq
from itertools import pairwise

import pytest

from bot.github.errors import RetryLater
from bot.github.http.pacing import Pacer
from tests.triage.reports import KNOWN


class Clock:
    now = 0.0

    def sleep(self, seconds):
        assert seconds <= 3
        self.now += seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pacer(clock):
    return Pacer(paced=True, clock=lambda: clock.now, sleep=clock.sleep)


def test_a_backlog_drains_within_the_limits_and_few_jobs_read_in_vain(clock, pacer):
    due, writes, readings = [0.0] * 700, [], 0
    while due:
        clock.now = max(clock.now, heapq.heappop(due))
        try:
            pacer.check_budget()
            readings += 1
            for _ in range(pacer.admit(2)):
                pacer.before_write()
                writes.append(clock.now)
        except RetryLater as fault:
            heapq.heappush(due, clock.now + fault.seconds)
    for count, seconds in ((1, 1), (80, 60), (500, 3600)):
        assert min(late - early for early, late in zip(writes, writes[count:], strict=False)) >= seconds
    assert len(writes) == 1400
    assert writes[-1] < 3 * 3600
    assert readings < 2 * 700


def test_jobs_that_are_sent_away_come_back_one_by_one(pacer):
    pacer.admit(5)
    for delay in (5, 7, 9):
        with pytest.raises(RetryLater) as refusal:
            pacer.admit(2)
        assert refusal.value.seconds == delay


def test_one_persons_flood_leaves_room_for_others(clock, pacer):
    for _ in range(4):
        clock.now += pacer.admit(9, "flooder")
    with pytest.raises(RetryLater, match="one person"):
        pacer.admit(1, "flooder")
    assert pacer.admit(2, "someone") == 2


def test_a_limit_that_names_no_time_is_waited_out_ever_longer(clock, pacer):
    waits = []
    for _ in range(3):
        waits.append(pacer.limited(None).seconds)
        clock.now += waits[-1]
    assert waits == [60, 120, 240]


def test_real_writes_are_paced_by_default(github, repo, start, since):
    start(TRIAGE_WRITE_PACING="").update(repo.open_issue(*KNOWN).ref, since)
    gaps = [late.at - early.at for early, late in pairwise(github.writes)]
    assert len(gaps) == 2
    assert sum(gaps) > 1
