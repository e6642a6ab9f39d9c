"""`rules check`: the tables, the rules and their examples."""

import sys
from pathlib import Path
from typing import NoReturn

import click

from bot.cli.rules.examples import check_examples
from bot.cli.rules.tables import table_problems
from bot.cli.terminal import counted, printable
from bot.rules.catalog import BUILT_IN, Catalog, RuleError, RuleProblem, Trust, load_valid_rules
from bot.rules.files import LAYOUT, is_skipped
from bot.rules.untrusted import FOLDER as REPOSITORY_FOLDER


def check_rules(folder: Path | None) -> None:
    if problems := list(table_problems()):
        _fail(problems, "; the rules are checked once the tables load")
    catalog = _checked_catalog(folder)
    results = check_examples(catalog)
    for captured in results.captured:
        click.echo(printable(f"note: {captured}"))
    if results.problems:
        _fail(results.problems)
    examples = sum(len(rule.examples.match) + len(rule.examples.no_match) for _, rule, _ in catalog.rules())
    click.echo(f"No faults in {counted(len(catalog.paths), 'rule')} and {counted(examples, 'example')}.")


def _checked_catalog(folder: Path | None) -> Catalog:
    trust: Trust = "operator"
    if folder and folder.resolve() != BUILT_IN:
        _name_skipped_files(folder)
        if folder.resolve().match(REPOSITORY_FOLDER):
            trust = "repository"
    catalog, problems = load_valid_rules(folder, trust)
    try:
        catalog.verify()
    except RuleError as error:
        problems += error.problems
    if problems:
        _fail(problems, "; the examples run once the rules load")
    return catalog


def _name_skipped_files(folder: Path) -> None:
    for path in sorted(folder.rglob("*")):
        # A TOML file at the top is a fault, and named as one.
        is_stray = path.parent == folder and path.suffix == ".toml"
        if path.is_file() and is_skipped(path, folder) and not is_stray:
            click.echo(printable(f"{path}: skipped: {LAYOUT}"))


def _fail(problems: list[RuleProblem], note: str = "") -> NoReturn:
    for problem in sorted(problems, key=lambda problem: problem.file):
        click.echo(printable(str(problem)))
    click.echo(f"{counted(len(problems), 'fault')}{note}.")
    sys.exit(1)
