"""When one process may call another dead."""

import time

import pytest
import sqlalchemy as sa

from bot.server.jobs.heartbeat import BEATS_TO_TAKEOVER, Heartbeat, living
from bot.server.storage import database


@pytest.fixture
def engine(postgres_url):
    url = database.parse_url(postgres_url)
    with database.opened(url):
        engine = database.connect(url)
        yield engine
        engine.dispose()


def beat(heartbeat, times):
    for _ in range(times):
        heartbeat.beat()


def test_a_process_is_marked_dead_after_a_full_period_of_silence_and_may_return(engine):
    ours, theirs = Heartbeat(engine, "ours", 3600), Heartbeat(engine, "theirs", 3600)
    for _ in range(3):
        theirs.beat()
        beat(ours, BEATS_TO_TAKEOVER)
        assert living(engine) == {"ours", "theirs"}
    ours.beat()
    assert living(engine) == {"ours"}
    theirs.beat()
    assert living(engine) == {"ours", "theirs"}


def test_beats_from_before_a_database_outage_do_not_count(engine, postgres):
    ours = Heartbeat(engine, "ours", 3600)
    Heartbeat(engine, "theirs", 3600).beat()
    beat(ours, BEATS_TO_TAKEOVER)
    postgres.stop()
    with pytest.raises(sa.exc.OperationalError):
        ours.beat()
    postgres.start()
    beat(ours, BEATS_TO_TAKEOVER)
    assert living(engine) == {"ours", "theirs"}


def test_beats_from_before_a_pause_of_our_own_do_not_count(engine):
    ours = Heartbeat(engine, "ours", 1)
    Heartbeat(engine, "theirs", 1).beat()
    beat(ours, BEATS_TO_TAKEOVER)
    time.sleep(0.6)
    beat(ours, BEATS_TO_TAKEOVER)
    assert living(engine) == {"ours", "theirs"}
