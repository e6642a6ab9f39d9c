import pytest

from tests.cli.inbox.records import date_of
from tests.cli.replay.history import export, lines_of, run


@pytest.fixture
def inbox(tmp_path):
    """The items of an export's inbox, some days before the records' fixed day."""

    def items(records, section=None, *options, days=0):
        result = run("inbox", export(tmp_path, records), "--json", "--as-of", date_of(days), *options)
        assert result.exit_code == 0, result.output
        return [line for line in lines_of(result) if section in (None, line["section"])]

    return items


@pytest.fixture
def numbers(inbox):
    return lambda *arguments, **options: [item["issues"] for item in inbox(*arguments, **options)]
