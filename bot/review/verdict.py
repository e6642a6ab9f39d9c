"""Put a request to the model, and accept ids alone."""

import time
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from bot.base import Frozen
from bot.diagnosis.model import Review
from bot.review.client import Completion, NoVerdict, Usage, complete
from bot.review.request import Request, digest_of
from bot.review.settings import ModelSettings


class _Chosen(Frozen):
    post: list[str]


@dataclass(frozen=True)
class Attempt:
    """What came of one request. It has either a review or a problem."""

    request: Request
    review: Review | None
    problem: NoVerdict | None
    usage: Usage
    seconds: float

    @property
    def result(self) -> str:
        return self.problem.failure if self.problem else "verdict"

    def public(self) -> dict[str, Any]:
        """The JSON that programs read."""
        return {"request": digest_of(self.request.messages), "result": self.result, **self.usage.model_dump()}


def ask_model(settings: ModelSettings, request: Request) -> Attempt:
    """It returns by the deadline, whatever the service does."""
    began, usage = time.monotonic(), Usage()
    try:
        completion = complete(settings, request.messages)
        usage = completion.usage or usage
        review, problem = _review_of(_ids_in(completion), request), None
    except NoVerdict as error:
        review, problem = None, error
    return Attempt(request, review, problem, usage, time.monotonic() - began)


def _ids_in(completion: Completion) -> list[str]:
    choice = completion.choices[0]
    if choice.flag:
        raise NoVerdict("refused", "the service flagged the text")
    if choice.finish_reason not in ("stop", "normal", None):
        raise NoVerdict("invalid", "the reply was cut short")
    answer = (choice.message.content or "").rpartition("</think>")[2].strip()
    answer = answer.removeprefix("```json").removeprefix("```").removesuffix("```")
    try:
        return list(dict.fromkeys(_Chosen.model_validate_json(answer).post))
    except ValidationError:
        raise NoVerdict("invalid", "the reply is not a list of ids") from None


def _review_of(ids: list[str], request: Request) -> Review:
    links = {**request.threads, **request.sections}
    known = {*links, "A"} if request.subject else set(links)
    if not known.issuperset(ids):
        raise NoVerdict("invalid", "the reply names an unknown id")
    if any(links[name] is None for name in ids if name in links):
        raise NoVerdict("planted", "the model chose an unrelated candidate")
    return Review(
        subject=request.subject,
        keeps_subject="A" in ids,
        threads=tuple(thread.key for name in ids if (thread := request.threads.get(name))),
        sections=tuple(
            section.model_copy(update={"text": ""}) for name in ids if (section := request.sections.get(name))
        ),
    )
