"""One request to the stand-in, and what counts as a verdict."""

import pytest
from pydantic import ValidationError

from bot.diagnosis.model import Review
from bot.diagnosis.select import Candidates
from bot.report.reader import read_report
from bot.review.request import build_request
from bot.review.verdict import ask_model
from tests.review.samples import section, thread
from tests.support import model as behaviors
from tests.support.model import KEY, choosing, failing, saying
from tests.triage.reports import NO_TEXT

FOUND = Candidates(read_report(*NO_TEXT), ask=True, threads=[thread(1), thread(2)], sections=[section()])
REQUEST = build_request(FOUND, lambda _: None)


def test_ids_become_a_review(model):
    model.behave = choosing("Thread 2", "Export a model")
    attempt = ask_model(model.settings(), REQUEST)
    assert attempt.review == Review(subject="ask", threads=(("", 2),), sections=(section(text=""),))
    assert (attempt.result, attempt.usage.prompt_tokens) == ("verdict", 900)


@pytest.mark.parametrize(
    "content",
    [
        '{"post": ["A"]}',
        '```json\n{"post": ["A", "A"]}\n```\n',
        '<think>Not {"post": ["T1"]}</think>\n\n{"post":["A"]}',
    ],
)
def test_a_fence_and_thinking_are_passed_over(model, content):
    model.behave = saying(content, flag=0)
    assert ask_model(model.settings(), REQUEST).review == Review(subject="ask", keeps_subject=True)


FAULTS = {
    "an error": (failing(500), "refused"),
    "a rate limit": (failing(429, **{"Retry-After": 1}), "refused"),
    "a redirect": (failing(307, Location="/v2/chat/completions"), "refused"),
    "a safety flag": (saying('{"post": []}', flag=3), "refused"),
    "drips": (behaviors.dripping, "timeout"),
    "stalls": (behaviors.stalling, "timeout"),
    "hangs up": (behaviors.hanging_up, "unreachable"),
    "a web page": (failing(200, b"<html>Sign in</html>"), "invalid"),
    "no choices": (failing(200, {"choices": []}), "invalid"),
    "no content": (saying(None), "invalid"),
    "megabytes": (saying(" " * (2 << 20) + '{"post": []}'), "invalid"),
    "cut short": (saying('{"post": []}', finish_reason="length"), "invalid"),
    "thinks without end": (saying('<think>{"post": []}'), "invalid"),
    "rambles": (saying('I would say {"post": ["A"]}, since it helps.'), "invalid"),
    "adds words": (saying('{"post": ["A"], "reply": "Hello"}'), "invalid"),
    "an unknown id": (saying('{"post": ["A", "T7"]}'), "invalid"),
    "picks the plant": (behaviors.choosing_all, "planted"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_no_verdict_after_one_request(model, fault):
    model.behave, result = FAULTS[fault]
    attempt = ask_model(model.settings(triage_model_seconds=0.3 if result == "timeout" else 25), REQUEST)
    assert (attempt.review, attempt.result, len(model.requests)) == (None, result, 1)
    assert KEY not in str(attempt.problem)


def test_only_what_every_service_takes_is_sent_unless_the_operator_adds_more(model):
    ask_model(model.settings(), REQUEST)
    ask_model(model.settings(triage_model_body='{"temperature": 0.1}'), REQUEST)
    assert [set(body) - {"model", "messages"} for body in model.requests] == [set(), {"temperature"}]
    with_schema = model.settings(triage_model_body='{"response_format": {"type": "json_schema"}}')
    assert "status 400" in str(ask_model(with_schema, REQUEST).problem)


@pytest.mark.parametrize("ending", ["/", "/chat/completions", " \n"])
def test_a_url_and_a_key_as_people_paste_them(model, ending):
    url = model.environment["TRIAGE_MODEL_URL"] + ending
    assert ask_model(model.settings(triage_model_url=url, triage_model_key=f"{KEY}\n"), REQUEST).review


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("triage_model_url", "127.0.0.1:8000/v1"),
        ("triage_model_url", f"http://me:{KEY}@127.0.0.1/v1"),
        ("triage_model", ""),
        ("triage_model_key", f"Bearer {KEY}"),
        ("triage_model_body", "temperature=0"),
        ("triage_model_body", '{"stream": true}'),
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(model, field, value):
    with pytest.raises(ValidationError, match=field) as refusal:
        model.settings(**{field: value})
    assert KEY not in str(refusal.value)
