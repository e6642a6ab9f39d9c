"""Reads each file, and diagnoses it."""

import io
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.attachments.errors import InputError
from bot.attachments.logs.blame import BLAMELESS, Blame
from bot.attachments.ocr.ocr import Ocr
from bot.attachments.ocr.transcript import with_certainty
from bot.cli.diagnose import output
from bot.cli.inputs.text import IssueFile, read_issue
from bot.cli.options import database_url_or_exit, history_or_warn, model_or_exit, store_or_exit
from bot.cli.replay.preview import Preview
from bot.diagnosis.diagnose import candidates_to_review, diagnose
from bot.diagnosis.model import Review
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.select import Candidates
from bot.patterns import contains, encodable
from bot.report.model import Report
from bot.report.reader import read_report

if TYPE_CHECKING:
    from bot.history.index.stored import SearchIndex
    from bot.review.settings import ModelSettings

_WORKER_LOG = r"^workerlog\.\d+\b"
_IN_PART = "read only in part: a log is over 1 MiB or 40,000 lines, or some of an archive could not be opened"


def diagnose_files(
    files: Sequence[str], preview: Preview, repository: str, *, as_json: bool, explain: bool, review: bool
) -> bool:
    """Print each file's diagnosis. Returns whether all of them were usable."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    workers = _read_workers(files)
    roots = _root_files(workers)
    all_usable = True
    with Ocr() as ocr, _index_of(repository) as (index, is_private):
        model = model_or_exit(preview.config, private=is_private) if review else None
        for file in files:
            if not as_json and roots.get(file, file) != file:
                continue
            try:
                issue = workers.get(file) or read_issue(file)
                report = _report_of(issue, ocr)
            except InputError as error:
                output.warn(file, str(error))
                all_usable = False
                continue
            if not as_json and any(_is_cut(workers[other]) for other, root in roots.items() if root == file):
                # This one reply speaks for the whole launch.
                report = report.model_copy(update={"truncated": True})
            if report.truncated:
                output.warn(file, _IN_PART)
            options = preview.options(issue)
            # Whoever runs the command sees the advice that is held back too.
            changes = {"withholds_advice": False, "repository": repository or options.repository}
            options = options.model_copy(update=changes)
            related = _find_related(index, repository, issue, report) if index else ()
            verdict = None
            if model:
                sections = index.find_sections(repository, issue.title, report, issue.body) if index else ()
                found = candidates_to_review(report, preview.catalog, options, related, sections)
                verdict = _review(model, found, index, file)
            diagnosis = diagnose(report, preview.catalog, options, related, verdict)
            if as_json:
                output.print_json(file, diagnosis, explain, root_file=roots.get(file))
            else:
                output.print_markdown(file if len(files) > 1 else None, diagnosis, explain)
    return all_usable


def _read_workers(files: Sequence[str]) -> dict[str, IssueFile]:
    """The usable logs of a launcher's workers. The others are refused in their turn."""
    workers = {}
    for file in files:
        if contains(_WORKER_LOG, encodable(Path(file).name)):
            with suppress(InputError):
                workers[file] = read_issue(file)
    return workers


def _root_files(workers: dict[str, IssueFile]) -> dict[str, str]:
    """For each worker's log, the one in its folder that has the root error."""
    launches: dict[Path, dict[str, Blame]] = defaultdict(dict)
    for file, issue in workers.items():
        launches[Path(file).parent][file] = issue.log.blame if issue.log else BLAMELESS
    return {file: max(launch, key=launch.__getitem__) for launch in launches.values() for file in launch}


def _report_of(issue: IssueFile, ocr: Ocr) -> Report:
    if issue.picture is not None:
        text, unsure_lines = ocr.read(issue.picture)
        return with_certainty(read_report("", "", screenshots=[text]), unsure_lines)
    report = read_report(issue.title, issue.body, issue.comments)
    return report.model_copy(update={"truncated": True}) if _is_cut(issue) else report


def _is_cut(issue: IssueFile) -> bool:
    return issue.log is not None and issue.log.truncated


@contextmanager
def _index_of(repository: str) -> Iterator[tuple["SearchIndex | None", bool]]:
    """The index, and whether GitHub has the repository as other than public. With no index, the rules still answer."""
    if not repository:
        yield None, False
        return
    # Imported here so that a plain diagnosis loads no database library.
    from bot.history.index.stored import SearchIndex
    from bot.server.storage.database import describe, is_absent

    url = database_url_or_exit()
    if is_absent(url):
        click.echo(f"There is no {describe(url)}, so no index. Run `paddle-triage index {repository}`.", err=True)
        yield None, False
        return
    with store_or_exit(create=False, url=url) as store:
        history = history_or_warn(store, repository)
        yield SearchIndex(store), bool(history and history.github_id and history.public_at is None)


def _find_related(index: "SearchIndex", repository: str, issue: IssueFile, report: Report) -> Sequence[RelatedThread]:
    from bot.history.entries import query_of

    # Where the file tells who wrote it and when, the search is the one that the bot would have made.
    known = issue.thread.model_dump(include={"number", "author", "created_at"}) if issue.thread else {}
    return index.find(query_of(issue.title, report, repository=repository, **known))


def _review(model: "ModelSettings", found: Candidates, index: "SearchIndex | None", file: str) -> Review | None:
    from bot.review.request import build_request
    from bot.review.verdict import ask_model

    request = build_request(found, lambda link: index.thread(link.repository, link.number) if index else None)
    if request is None:
        return None
    attempt = ask_model(model, request)
    if attempt.problem:
        output.warn(file, f"diagnosed as without a model, since {attempt.problem}")
    return attempt.review
