"""`python -m tools.lab`: proves causes on real Paddle, and records what it prints."""

import textwrap

import click

from bot.rules.catalog import Catalog, RuleError, load_catalog
from tools.lab.api_names import wrong_names
from tools.lab.case import SCRIPTS, Case, all_cases, read_cases
from tools.lab.environments import RELEASES, LabError, build
from tools.lab.verdict import prove


@click.command()
@click.argument("causes", nargs=-1)
@click.option("--release", "releases", multiple=True, type=click.Choice(list(RELEASES)), help="Only this release.")
@click.option("--show", is_flag=True, help="Only print what the failing run prints, to write a rule from.")
def main(causes: tuple[str, ...], releases: tuple[str, ...], show: bool) -> None:
    """Run the cases of CAUSES, or all cases, without and with their fixes."""
    try:
        cases = _chosen(causes, releases)
        for release in sorted({release for case in cases for release in (case.release, case.fixed_on)}):
            build(release)
        if show:
            for case in cases:
                run = case.run(fixed=False)
                click.echo(f"== {case.name}: status {run.status}\n{run.output}")
            return
        catalog = load_catalog()
    except (LabError, RuleError) as error:
        raise click.ClickException(str(error)) from None

    failed = [case.name for case in cases if not _record(case, catalog)]
    if not causes:
        plain = [release for release in releases or RELEASES if not RELEASES[release].has_ocr]
        failed += [f"api-names-{release}" for release in plain if not _check_names(release, catalog)]
    if failed:
        raise click.ClickException(f"failed: {', '.join(failed)}")
    click.echo(f"Cases passed: {len(cases)}. Causes reproduced: {len({case.cause for case in cases})}.")


def _chosen(causes: tuple[str, ...], releases: tuple[str, ...]) -> list[Case]:
    scripts = [SCRIPTS / f"{cause}.py" for cause in causes]
    if absent := [script.name for script in scripts if not script.is_file()]:
        raise click.UsageError(f"tools/lab/cases has no {', '.join(absent)}")
    cases = [case for script in scripts for case in read_cases(script)] or all_cases()
    chosen = [case for case in cases if not releases or {case.release, case.fixed_on} <= set(releases)]
    if not chosen:
        raise click.UsageError("none of these cases runs on that release")
    return chosen


def _record(case: Case, catalog: Catalog) -> bool:
    try:
        output = prove(case, catalog)
    except LabError as error:
        click.echo(f"FAILED    {case.name}\n{textwrap.indent(str(error), '    ')}")
        return False
    unchanged = case.recording.exists() and case.recording.read_text(encoding="utf-8") == output
    case.recording.parent.mkdir(parents=True, exist_ok=True)
    case.recording.write_text(output, encoding="utf-8")
    click.echo(f"{'ok' if unchanged else 'recorded':9} {case.name}")
    return True


def _check_names(release: str, catalog: Catalog) -> bool:
    faults = wrong_names(release, catalog)
    click.echo(f"{'FAILED' if faults else 'ok':9} api-names-{release}")
    for fault in faults:
        click.echo(f"    {fault}")
    return not faults


if __name__ == "__main__":
    main()
