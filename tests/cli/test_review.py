"""`diagnose --review`, `replay --review`, and the playing back of saved answers."""

import json
import subprocess
import sys

import pytest

from tests.cli.replay.history import HISTORY, SOLVED, export, issue, lines_of, opened, run
from tests.review.samples import GUIDE, PAGE
from tests.support.indexed import ADVICE, REPEATED, Commands, solved
from tests.support.model import choosing, failing, shown_in
from tests.support.postgres import free_port
from tests.support.server import ROOT, wait_for
from tests.triage.reports import CONFIG, KNOWN, QUESTION


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.txt"
    path.write_text(KNOWN[1], encoding="utf-8")
    return path


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "checkout/docs").mkdir(parents=True)
    (tmp_path / "checkout/docs/export.md").write_text(GUIDE)
    return tmp_path / "checkout"


def test_without_the_flag_nothing_is_sent(model, report, tmp_path):
    assert lines_of(run("diagnose", "--json", report, env=model.environment))[0]["posted"]
    assert run("replay", export(tmp_path), env=model.environment).exit_code == 0
    assert not model.requests


def test_diagnose_tells_of_a_drop_and_of_a_failure(model, report):
    assert "(`dropped-in-review`)" in run("diagnose", "--review", report, env=model.environment).stdout
    model.behave = failing(500)
    result = run("diagnose", "--review", "--json", report, env=model.environment)
    assert lines_of(result)[0]["posted"] and "status 500" in result.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("graphql")
def test_an_index_gives_the_fix_and_a_private_one_needs_consent(github, model, sqlite_url, tmp_path):
    repository, commands = github.repository("acme/ocr"), Commands(github, sqlite_url, tmp_path)
    repository.private = True
    solved(repository)
    commands.index()
    (tmp_path / "new.json").write_text(json.dumps({"title": REPEATED[0], "body": REPEATED[1]}))
    (tmp_path / "config.toml").write_text("model = true")
    arguments = "diagnose", "--review", "--repo", "acme/ocr", tmp_path / "new.json"
    assert (commands.run(*arguments, **model.environment).exit_code, model.requests) == (2, [])
    commands.succeed(*arguments, "--config", tmp_path / "config.toml", **model.environment)
    assert ADVICE in json.dumps(model.shown)


@pytest.mark.parametrize(
    ("private", "config", "why"), [(True, "", "private"), (False, "model = false", "model = false")]
)
def test_a_repository_is_replayed_with_a_model_only_if_it_allows_one(github, model, private, config, why):
    repository = github.repository("acme/ocr")
    repository.private, repository.files[CONFIG] = private, config
    repository.open_issue(*KNOWN)
    result = run("replay", "--review", "acme/ocr", env=github.environment("token") | model.environment)
    assert (result.exit_code, why in result.stderr, model.requests) == (2, True, [])


@pytest.mark.parametrize(
    ("option", "variables", "message"),
    [
        (["--review"], {"TRIAGE_MODEL_URL": None}, "needs TRIAGE_MODEL_URL"),
        (["--review"], {"TRIAGE_MODEL": None}, "TRIAGE_MODEL is not set"),
        (["--docs", "."], {}, "--docs needs --review"),
    ],
)
def test_what_is_missing_is_named(model, tmp_path, option, variables, message):
    result = run("replay", export(tmp_path), *option, env=model.environment | variables)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_replay_says_first_how_many_requests_and_links_the_docs(model, docs, tmp_path):
    model.behave = choosing("How to export")
    records = [HISTORY[6], issue(8, *QUESTION), HISTORY[0]]
    result = run("replay", export(tmp_path, records), "--review", "--docs", docs, "--json", env=model.environment)
    assert result.output.index(f"Requests to stand-in: {len(model.requests)},") < result.output.index('{"issue"')
    line = lines_of(result)[1]
    assert (
        line["docs"][0]["url"] == "https://github.com/acme/ocr/blob/HEAD/docs/export.md#how-to-export-a-trained-model"
    )
    assert (line["review"]["result"], line["review"]["prompt_tokens"]) == ("verdict", 900)


def test_a_page_that_the_report_links_to_is_not_offered(model, docs, tmp_path):
    body = f"{QUESTION[1]} I have read [this]({PAGE})."
    run("replay", export(tmp_path, [issue(8, QUESTION[0], body)]), "--review", "--docs", docs, env=model.environment)
    assert not model.requests


def test_a_replay_shows_no_fix_from_the_future(model, tmp_path):
    for day, knows in ((2, False), (9, True)):
        path = export(tmp_path, [SOLVED | {"state": "OPEN", "closedAt": None}, opened(2, day, "wu")])
        run("replay", path, "--review", env=model.environment)
        assert ("num_seg=8" in json.dumps(model.shown)) == knows


@pytest.mark.slow
def test_requests_are_recorded_and_their_answers_played_back(docs, tmp_path):
    port = free_port()
    variables = {"TRIAGE_MODEL_URL": f"http://127.0.0.1:{port}/v1", "TRIAGE_MODEL": "playback"}
    path = export(tmp_path, [issue(8, *QUESTION)])

    def replayed():
        return lines_of(run("replay", path, "--review", "--docs", docs, "--json", env=variables))[0]

    with subprocess.Popen(
        [sys.executable, "-m", "tools.review_playback", tmp_path, f"--port={port}"], cwd=ROOT
    ) as tool:
        try:
            wait_for(lambda: replayed()["review"]["result"] == "refused")
            digest = replayed()["review"]["request"]
            shown = shown_in(json.loads((tmp_path / f"requests/{digest}.json").read_text(encoding="utf-8")))
            ids = [name for name, candidate in shown["candidates"].items() if "How to" in candidate.get("heading", "")]
            (tmp_path / f"answers/{digest}.txt").write_text(json.dumps({"post": ids}))
            assert replayed()["docs"][0]["heading"] == "How to export a trained model"
        finally:
            tool.terminate()
