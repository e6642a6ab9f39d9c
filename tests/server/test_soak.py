"""The short fault run. `make soak` is the long one."""

import pytest

from tests.support.forked import ForkedServer
from tools.soak.run import run

QUICK = {"TRIAGE_CATCH_UP_SECONDS": 2, "TRIAGE_TAKEOVER_SECONDS": 3, "TRIAGE_RECHECK_SECONDS": 1}


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_every_occasion_gets_one_answer_whatever_fails(database, tmp_path, graphql, request):
    postgres = request.getfixturevalue("postgres") if database == "postgres" else None
    faults, tally = run(tmp_path, postgres, issues=36, kills=3, seed=7, seconds=120, server=ForkedServer, **QUICK)
    assert faults == []
    assert tally["API requests failed"] > 0
    assert tally["answers"] >= 30
    assert tally["answers with links"] > 0
    assert tally["verdicts counted"] > 0
