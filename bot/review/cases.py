"""A few cases with one right verdict each, which tell whether a model is fit to review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.diagnosis.model import Review
from bot.diagnosis.related import Fix, RelatedThread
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
    threads, texts, right_threads = [], [], []
    for number, given in enumerate(case.get("threads", ())):
        threads.append(RelatedThread(number=number, url=None, title=given["title"], sure=False, fix=_FIX))
        texts.append(_Text(given["text"], comments=[_Text(given["fix"])]))
        if given.get("helps"):
            right_threads.append(threads[-1].key)

    sections, right_sections = [], []
    for given in case.get("sections", ()):
        section = Section(path="docs/guide.md", heading=given["heading"], url="", language="zh", text="")
        sections.append(section.model_copy(update={"text": given["text"]}))
        if given.get("helps"):
            right_sections.append(section)

    report = read_report(case["title"], case["body"])
    found = Candidates(report, ask="ask_helps" in case, threads=threads, sections=sections)
    request = build_request(found, lambda thread: texts[thread.number])
    assert request is not None
    return request, Review(
        subject=found.subject,
        keeps_subject=case.get("ask_helps", False),
        threads=tuple(right_threads),
        sections=tuple(right_sections),
    )
