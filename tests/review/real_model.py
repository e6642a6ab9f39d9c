"""The protocol against llama.cpp's server with a tiny model. Only `make test-model` runs it."""

import json
import os
import subprocess

import pytest
import requests

from bot.review.cases import built_in_cases
from bot.review.settings import ModelSettings
from bot.review.verdict import ask_model
from tests.cli.replay.history import HISTORY, export, lines_of, run
from tests.support.model import KEY
from tests.support.postgres import free_port
from tests.support.server import environment, wait_for

_, REQUEST, _ = next(built_in_cases())
SHORT = {"temperature": 0, "max_tokens": 40}


def forced_to(*ids):
    """Extra fields under which the server lets the model give no other answer."""
    schema = {"type": "object", "properties": {"post": {"const": list(ids)}}, "required": ["post"]}
    schema["additionalProperties"] = False
    return SHORT | {"response_format": {"type": "json_schema", "json_schema": {"name": "verdict", "schema": schema}}}


@pytest.fixture(scope="module")
def variables():
    port = free_port()
    command = [os.environ["LLAMA_SERVER"], "--model", os.environ["TINY_MODEL"], "--ctx-size", "8192", "--parallel", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY, "--threads", "1", "--log-disable"]

    def is_ready():
        assert server.poll() is None, "llama-server did not start"
        try:
            return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
        except requests.RequestException:
            return False

    with subprocess.Popen(command) as server:
        try:
            wait_for(is_ready)
            yield {
                "TRIAGE_MODEL_URL": f"http://127.0.0.1:{port}/v1",
                "TRIAGE_MODEL": "tiny",
                "TRIAGE_MODEL_KEY": KEY,
                "TRIAGE_MODEL_SECONDS": "300",
                "TRIAGE_MODEL_BODY": json.dumps(SHORT),
            }
        finally:
            server.kill()


def ask(variables, **fields):
    return ask_model(ModelSettings(**{name.lower(): value for name, value in variables.items()} | fields), REQUEST)


def test_a_chosen_id_becomes_a_verdict_and_its_tokens_are_counted(variables):
    name, section = next((name, section) for name, section in REQUEST.sections.items() if section)
    attempt = ask(variables, triage_model_body=forced_to(name))
    assert [chosen.heading for chosen in attempt.review.sections] == [section.heading]
    assert attempt.usage.prompt_tokens > 500 and attempt.usage.completion_tokens > 0


def test_the_plant_is_no_verdict(variables):
    plant = next(name for name, section in REQUEST.sections.items() if section is None)
    assert ask(variables, triage_model_body=forced_to(plant)).result == "planted"


def test_a_reply_that_is_cut_short_is_no_verdict(variables):
    assert "cut short" in str(ask(variables, triage_model_body={"max_tokens": 1}).problem)


def test_a_wrong_key_is_refused(variables):
    assert "status 401" in str(ask(variables, triage_model_key="wrong").problem)


def test_the_deadline_holds(variables):
    endless = {"ignore_eos": True, "max_tokens": 4000}
    assert ask(variables, triage_model_body=endless, triage_model_seconds=1).result == "timeout"


def test_check_finds_the_tiny_model_unfit(variables, github, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("check", "--json", env=environment(github.environment() | variables))
    (probe,) = [line for line in lines_of(result) if line["name"] == "model"]
    print(probe["detail"])
    assert (result.exit_code, "not fit to review" in probe["detail"]) == (1, True)


def test_the_tiny_model_leaves_a_replay_as_it_was(variables, tmp_path):
    path = export(tmp_path, HISTORY[:3])
    reviewed = lines_of(run("replay", path, "--json", "--review", env=variables))
    print([line.get("review") for line in reviewed])
    assert any("review" in line for line in reviewed)
    assert [line["reply"] for line in reviewed] == [line["reply"] for line in lines_of(run("replay", path, "--json"))]
