"""`paddle-triage diagnose`: what the bot would say about a report, with no network."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.attachments.logs.errors import InputError
from bot.attachments.ocr.pictures import PictureError
from bot.attachments.ocr.transcript import with_certainty
from bot.cli.inputs.text import IssueText, read_issue
from bot.cli.options import catalog_or_exit, language_option, repository_option, responses_option
from bot.cli.terminal import printable
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.escaping import inert_code, mask
from bot.diagnosis.model import Diagnosis, Options
from bot.patterns import replace_all
from bot.report.model import Language, Report
from bot.report.reader import read_report

if TYPE_CHECKING:
    from bot.attachments.ocr.ocr import Ocr
    from bot.cli.earlier import FindRelated


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--explain", is_flag=True, help="Show the line behind each fact, and why each rule or thread matched.")
@repository_option("Also link to earlier threads in this repository's index, which `index` fills.")
@responses_option
def command(
    files: tuple[str, ...],
    language: Language | None,
    as_json: bool,
    explain: bool,
    repository: str | None,
    responses: Path | None,
) -> None:
    """Print the reply and the labels for each FILE.

    A FILE is a report or a log (also as .gz, .zip or a notebook), an issue or webhook payload as .json, or a
    screenshot; - is standard input.
    """
    catalog = catalog_or_exit(responses)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    failed = False
    options = Options(language=language, repository=repository or "")
    with _Files() as reader, _earlier_threads(repository) as find_related:
        for file in files:
            try:
                issue = read_issue(file)
                report = reader.read(issue)
            except (InputError, PictureError) as error:
                _warn(file, str(error))
                failed = True
                continue
            if report.truncated:
                _warn(file, "the text is over 1 MiB or 40,000 lines, so only its start and its end were read")
            diagnosis = diagnose(report, catalog, options, find_related(issue, report))
            if as_json:
                _print_json(file, diagnosis, explain)
            elif len(files) == 1:
                _show("\n\n".join(_paragraphs(diagnosis, explain)))
            else:
                _show("\n\n".join([f"## {inert_code(file, 300)}", *_paragraphs(diagnosis, explain)]) + "\n")
    sys.exit(2 if failed else 0)


class _Files(ExitStack):
    """Reads files into reports. All pictures share one OCR process, started for the first."""

    @cached_property
    def _ocr(self) -> "Ocr":
        from bot.attachments.ocr.ocr import Ocr

        return self.enter_context(Ocr())

    def read(self, issue: IssueText) -> Report:
        if issue.picture is not None:
            text, unsure_lines = self._ocr.read(issue.picture)
            return with_certainty(read_report("", "", screenshots=[text]), unsure_lines)
        report = read_report(issue.title, issue.body, issue.comments, attachments=issue.logs)
        return report.model_copy(update={"truncated": True}) if issue.truncated else report


def _earlier_threads(repository: str | None) -> AbstractContextManager["FindRelated"]:
    if repository is None:
        return nullcontext(lambda issue, report: ())
    # Imported here so that a plain diagnosis loads no database library.
    from bot.cli.earlier import earlier_threads

    return earlier_threads(repository)


def _warn(file: str, problem: str) -> None:
    click.echo(printable(f"{'standard input' if file == '-' else file}: {problem}"), err=True)


def _print_json(file: str, diagnosis: Diagnosis, explain: bool) -> None:
    result = {"file": file, **diagnosis.public()}
    if explain:
        result["explanation"] = _explanation(diagnosis)
    click.echo(json.dumps(result))


def _paragraphs(diagnosis: Diagnosis, explain: bool) -> Iterator[str]:
    report = diagnosis.report
    if diagnosis.reply:
        yield diagnosis.reply
        yield "Labels: " + ", ".join(f"`{label.name}`" for label in diagnosis.labels)
    elif report.kind == "failure" and report.signature:
        yield f"No reply: no rule knows {inert_code(report.signature.message)}."
    else:
        yield "No reply: this does not read as a failure."
    if explain:
        yield "### Why"
        rows = _explanation(diagnosis)
        yield "\n".join(
            f"- **{row['name']}** {row['value']}" + "".join(f"\n  - {inert_code(why, 200)}" for why in row["because"])
            for row in rows
        )


def _explanation(diagnosis: Diagnosis) -> list[dict[str, str | list[str]]]:
    """Each conclusion, with the lines or the conditions behind it."""
    report = diagnosis.report
    rows: list[tuple[str, str, list[str]]] = [("kind", report.kind, []), ("language", report.language, [])]
    facts = report.environment.model_dump(exclude_none=True)
    rows += [(fact, value, [report.origins[fact]]) for fact, value in facts.items()]
    if deduced := report.deduced_paddle_version:
        rows.append(
            ("deduced_paddle_version", f"{deduced.first or 'any'} to {deduced.last or 'newest'}", [*deduced.signs])
        )
    if signature := report.signature:
        rows.append(("error", signature.fingerprint, [signature.origin or signature.message]))
    rows += [("rule", finding.rule, [*finding.reasons]) for finding in diagnosis.findings]
    for thread in diagnosis.related:
        certainty = "sure" if thread.sure else "less sure"
        rows.append(("related", f"{thread.repository}#{thread.number} ({certainty})", [*thread.reasons]))
    return [{"name": name, "value": value, "because": list(map(mask, because))} for name, value, because in rows]


def _show(markdown: str) -> None:
    """Print Markdown: rendered on a terminal, and plain anywhere else."""
    if not sys.stdout.isatty():
        click.echo(printable(markdown))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # A terminal can neither fold nor shrink text.
    markdown = replace_all(r"(?m)^</?details>$", markdown)
    markdown = replace_all(r"(?m)^<(?:summary|sub)>|</(?:summary|sub)>$", markdown, "*")
    console = Console()
    console.print(Markdown(printable(markdown), hyperlinks=False), width=min(console.width, 110))
