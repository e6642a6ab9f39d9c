"""Help is given without loading the program."""

import subprocess
import sys

import pytest

from bot.cli import SUBCOMMANDS

pytestmark = pytest.mark.slow

LIBRARIES = {"aiohttp", "dbos", "github", "jinja2", "markdown_it", "pydantic", "rich", "sqlalchemy"}


def imports_of(*arguments):
    """What the command prints, and the modules that it loads."""
    script = (
        "import atexit, bot.cli, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); bot.cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.split())


def test_the_list_of_commands_loads_none_of_them():
    text, modules = imports_of("--help")
    assert [line.split()[0] for line in text.partition("Commands:\n")[2].splitlines()] == list(SUBCOMMANDS)
    assert {name for name in modules if name.startswith("bot.")} == {"bot.cli"}


@pytest.mark.parametrize("command", SUBCOMMANDS)
def test_a_commands_help_loads_no_large_library(command):
    assert imports_of(command, "--help")[1] & LIBRARIES == set()


def test_a_replay_loads_nothing_for_the_page_the_database_or_github(tmp_path):
    (tmp_path / "issues.json").write_text("[]")
    modules = imports_of("replay", tmp_path / "issues.json", "--json")[1]
    assert modules & {"aiohttp", "dbos", "github", "markdown_it", "sqlalchemy"} == set()
