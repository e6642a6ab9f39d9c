"""A few cases with one right verdict each, which tell whether a model is fit to review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.diagnosis.related import Fix, RelatedThread
from bot.diagnosis.review import Review
from bot.diagnosis.section import Section
from bot.diagnosis.select import Candidates
from bot.report.reader import read_report
from bot.review.request import Request, build_request, wording

_FIX = Fix(url="#fix", basis="reporter")


@dataclass(frozen=True)
class _Text:
    body: str
    url: str = _FIX.url
    comments: Sequence["_Text"] = ()


def built_in_cases() -> Iterator[tuple[str, Request, Review]]:
    """Each one's name, request and right verdict."""
    for case in wording()["cases"]:
        yield case["name"], *_read_case(case)


def _read_case(case: dict[str, Any]) -> tuple[Request, Review]:
    report = read_report(case["title"], case["body"])
    threads = {
        RelatedThread(number=number, url=None, title=given["title"], sure=False, fix=_FIX): given
        for number, given in enumerate(case.get("threads", ()))
    }
    sections = {
        Section(path="docs/guide.md", heading=given["heading"], url="", language="zh", text=given["text"]): given
        for given in case.get("sections", ())
    }
    found = Candidates(report, ask="ask_helps" in case, threads=list(threads), sections=list(sections))
    request = build_request(
        found, lambda thread: _Text(threads[thread]["text"], comments=[_Text(threads[thread]["fix"])])
    )
    assert request is not None
    return request, Review(
        subject=found.subject,
        keeps_subject=case.get("ask_helps", False),
        threads=tuple(thread.key for thread, given in threads.items() if "helps" in given),
        sections=tuple(
            section.model_copy(update={"text": ""}) for section, given in sections.items() if "helps" in given
        ),
    )
