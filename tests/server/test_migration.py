"""The index arrives in the released database by added tables alone, so that release can still run on it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import sqlalchemy as sa

from bot.server.storage import database, schema
from tests.cli.replay.history import export
from tests.support.indexed import TWIN, Commands

RELEASED = Path(__file__).with_name("stored") / "v1.sql"


def write_released_tables(engine):
    """Ours, with their rows. DBOS migrates its own."""
    script = RELEASED.read_text(encoding="utf-8").replace("{repository}", "77").replace("{process}", "old")
    with engine.begin() as connection:
        for statement in script.split(";\n")[:-1]:
            if "{dbos}" not in statement:
                connection.exec_driver_sql(statement)


def contents(engine, tables):
    with engine.connect() as connection:
        return {table: connection.exec_driver_sql(f"SELECT * FROM {table}").all() for table in tables}


def test_the_released_tables_stay_as_they_were_and_the_index_works(github, database_url, tmp_path):
    url = database.parse_url(database_url)
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    write_released_tables(engine)
    before = contents(engine, sa.inspect(engine).get_table_names())

    with ThreadPoolExecutor(4) as processes:
        list(processes.map(database.prepare, [url] * 4))

    assert set(sa.inspect(engine).get_table_names()) == set(schema.metadata.tables)
    commands = Commands(github, database_url, tmp_path)
    commands.succeed(
        "index", export(tmp_path, [{"number": 5, "title": TWIN[0], "body": TWIN[1]}]), "--repo", "acme/ocr"
    )
    assert [thread["number"] for thread in commands.related()] == [5]
    assert contents(engine, before) == before
    assert before["triage_schema"] == [(1,)]
