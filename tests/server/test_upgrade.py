"""Jobs that an earlier release stored run under this one."""

from pathlib import Path

import pytest
import sqlalchemy as sa
from dbos import DBOS

from bot.server.storage.database import parse_url
from tests.support.server import report


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("stored").glob("*.sql")), ids=lambda path: path.stem)
def test_stored_jobs_run_and_one_that_keeps_killing_its_process_is_set_aside(start, github, repo, database_url, stored):
    issues = [repo.open_issue("训练报错", report("evaluator")) for _ in range(4)]
    github.fail("500", path="/issues$", times=None)  # Or catch-up would find them.
    url = parse_url(database_url)
    dbos, process = ("", "local") if url.get_backend_name() == "sqlite" else ("dbos.", "5f0c1d2e3a4b")
    script = stored.read_text(encoding="utf-8")
    for name, value in {"dbos": dbos, "process": process, "repository": repo.id}.items():
        script = script.replace(f"{{{name}}}", str(value))
    DBOS.migrate(url.render_as_string())
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for statement in script.split(";\n")[:-1]:
            connection.exec_driver_sql(statement)

    server = start(DATABASE_URL=database_url, TRIAGE_TAKEOVER_SECONDS=2)
    server.settle()
    assert [len(issue.answers) for issue in issues] == [1, 1, 1, 0]
    assert server.metric("triage_failed_issues") == 1
    assert f"{issues[3].ref}: gave up: its process died" in server.log
