"""What a model is shown: the report, our candidates, and some planted ones that no careful reader would choose."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any, Protocol, TypeVar

import rtoml

from bot.base import RESPONSES
from bot.diagnosis.escaping import mask
from bot.diagnosis.matching import FamilyMatch
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.diagnosis.select import Candidates
from bot.report.model import Outline, Report
from bot.report.reader import read_outline

# The limits below keep a request under this many characters, and so within a context of 32,000 tokens.
LONGEST_REQUEST = 28_000
_REPORT_START, _REPORT_END = 1800, 1200
_LONGEST_ADVICE = 1800
_LONGEST_POST = 450
_LONGEST_LINE = 200
_MOST_THREADS, _MOST_SECTIONS = 5, 16
# A weak model leans to the top of a list, so that is where the plant goes.
_PLANT_AMONG_FIRST = 3

Shown = dict[str, Any]
Candidate = TypeVar("Candidate")


class PostText(Protocol):
    @property
    def url(self) -> str | None: ...
    @property
    def body(self) -> str: ...


class ThreadText(PostText, Protocol):
    @property
    def comments(self) -> Sequence[PostText] | None: ...


ReadThread = Callable[[RelatedThread], ThreadText | None]


@dataclass(frozen=True)
class Request:
    """The messages, and what each id in them stands for. A plant's id stands for None."""

    messages: list[dict[str, str]]
    # The same while the report is, whatever the candidates.
    report_digest: str
    # The rule's id, or `ask`, behind the id `A`.
    subject: str
    threads: Mapping[str, RelatedThread | None]
    sections: Mapping[str, Section | None]


@cache
def wording() -> dict[str, Any]:
    return rtoml.load(RESPONSES / "review.toml")


def digest_of(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def build_request(found: Candidates, read_thread: ReadThread) -> Request | None:
    """The same input gives the same request. None if there is nothing to choose."""
    if not (found.subject or found.threads or found.sections):
        return None
    report, words = _show_report(found.report), wording()
    report_digest = digest_of(report)
    place = int(report_digest, 16) % _PLANT_AMONG_FIRST
    plants = words["plants"]["en" if found.report.language == "en" else "zh"]
    threads = _numbered("T", found.threads[:_MOST_THREADS], place)
    sections = _numbered("D", found.sections[:_MOST_SECTIONS], place) if found.sections else {}

    candidates: Shown = {}
    if found.subject:
        candidates["A"] = _show_advice(found.advice) if found.advice else {"ask": words["ask"]}
    for name, thread in threads.items():
        candidates[name] = _show_thread(thread, read_thread(thread)) if thread else plants["thread"]
    for name, section in sections.items():
        candidates[name] = _show_section(section) if section else plants["section"]
    # As JSON, so that nothing in a report can pass for a candidate, or for the end of the data.
    data = json.dumps({"issue": report, "candidates": candidates}, ensure_ascii=False, indent=0)
    messages = [
        {"role": "system", "content": words["instructions"]},
        {"role": "user", "content": f"{data}\n\n{words['reminder']}"},
    ]
    return Request(messages, report_digest, found.subject, threads, sections)


def _numbered(prefix: str, candidates: Sequence[Candidate], plant_at: int) -> dict[str, Candidate | None]:
    planted = [*candidates[:plant_at], None, *candidates[plant_at:]]
    return {f"{prefix}{number}": candidate for number, candidate in enumerate(planted, 1)}


def _show_report(report: Report) -> Shown:
    text = _printable(mask(report.text))
    if len(text) > _REPORT_START + _REPORT_END:
        text = f"{text[:_REPORT_START]}\n[…]\n{text[-_REPORT_END:]}"
    return {"text": text, **_root_error(report), "pictures": len(report.images)}


def _root_error(report: Outline) -> Shown:
    return {"error": _cut(report.signature.text, 2 * _LONGEST_LINE)} if report.signature else {}


def _show_advice(advice: FamilyMatch) -> Shown:
    causes = advice.causes[:1]
    steps = [*(step for cause in causes for step in cause.steps), *advice.checks]
    lines = [advice.family.title.en, *(f"Cause: {cause.sentence.en}" for cause in causes)]
    lines += [f"Step {number}: {step.en}" for number, step in enumerate(steps, 1)]
    return {"advice": _cut(" ".join(lines), _LONGEST_ADVICE)}


def _show_thread(thread: RelatedThread, text: ThreadText | None) -> Shown:
    opening = read_outline("", text.body if text else "")
    return {
        "thread": _cut(thread.title, _LONGEST_LINE),
        "text": _cut(opening.prose, _LONGEST_POST),
        **_root_error(opening),
        "answer": _answer_in(thread, text.comments if text else None),
    }


def _answer_in(thread: RelatedThread, comments: Sequence[PostText] | None) -> str:
    """Only the comment that the rules on fixes chose is shown, since no other can be named as one."""
    news: dict[str, str] = wording()["answers"]
    if thread.fix:
        fix = next((comment.body for comment in comments or () if comment.url == thread.fix.url), "")
        return f"{news[thread.fix.basis]} {_cut(fix, _LONGEST_POST)}".strip()
    if thread.unanswered:
        return news["none"]
    return news["unknown" if comments is None else "no_fix"]


def _show_section(section: Section) -> Shown:
    return {
        "docs": _cut(section.path, _LONGEST_LINE // 2),
        "heading": _cut(" › ".join([*section.parents[-2:], section.heading]), _LONGEST_LINE),
        "text": _cut(section.text, _LONGEST_POST),
    }


def _cut(text: str, longest: int) -> str:
    # Masked first, since a cut could part a secret from its name.
    line = " ".join(_printable(mask(text)).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)
