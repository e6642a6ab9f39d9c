"""Prints a diagnosis, as JSON or as Markdown."""

import json
import sys
from collections.abc import Iterator

import click

from bot.cli.pages.wording import Words
from bot.cli.terminal import printable
from bot.diagnosis.escaping import inert_code, mask
from bot.diagnosis.model import Diagnosis, Reason
from bot.patterns import replace_all


def warn(file: str, problem: str) -> None:
    click.echo(printable(f"{'standard input' if file == '-' else file}: {problem}"), err=True)


def print_json(file: str, diagnosis: Diagnosis, explain: bool, *, root_file: str | None) -> None:
    result = {"file": file, **diagnosis.public()}
    if root_file:
        result["root_file"] = root_file
    if explain:
        result["explanation"] = _explanation(diagnosis)
    click.echo(json.dumps(result))


def print_markdown(heading: str | None, diagnosis: Diagnosis, explain: bool) -> None:
    text = "\n\n".join(_paragraphs(diagnosis, explain))
    _show(f"## {inert_code(heading, 300)}\n\n{text}\n" if heading else text)


def _paragraphs(diagnosis: Diagnosis, explain: bool) -> Iterator[str]:
    yield diagnosis.reply or _why_no_reply(diagnosis)
    if diagnosis.reply and (reason := diagnosis.reason_against("advice")):
        yield f"Not posted unasked: {_in_words(reason)}. `/diagnose` gives it."
    elif diagnosis.reply:
        yield "The bot would post this unasked."
    if reason := diagnosis.reason_against("ask"):
        yield f"The error is not asked for: {_in_words(reason)}."
    if diagnosis.labels:
        yield "Labels: " + ", ".join(f"`{label.name}`" for label in diagnosis.labels)
    if explain:
        yield "### Why"
        rows = _explanation(diagnosis)
        yield "\n".join(
            f"- **{row['name']}** {row['value']}" + "".join(f"\n  - {inert_code(why, 200)}" for why in row["because"])
            for row in rows
        )


def _why_no_reply(diagnosis: Diagnosis) -> str:
    report = diagnosis.report
    if report.kind == "failure" and report.signature:
        return f"No reply: no rule knows {inert_code(report.signature.message)}."
    if diagnosis.reason_against("ask"):
        return "No reply: the report shows no error as text."
    if report.truncated:
        return "No reply: the part that was read shows no failure."
    return "No reply: this does not read as a failure."


def _in_words(reason: Reason) -> str:
    return f"{Words('replay', 'en').say(f'held_{reason}')} (`{reason}`)"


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
    held_links = {held.number: held.reason for held in diagnosis.held_back if held.what == "link"}
    for thread in diagnosis.related:
        certainty = "sure" if thread.sure else "less sure"
        if thread.sure and thread.number in held_links:
            certainty += f", held back: {held_links[thread.number]}"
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
