"""The maintainers' guide, walked against the stand-in with the real server and the guide's own files and commands."""

import re
import shlex
from pathlib import Path

import pytest

from tests.cli.replay.history import HISTORY, crash, export, lines_of, run
from tests.support.indexed import Commands
from tests.support.model import KEY, StandInModel
from tests.support.samples import FIXTURES
from tests.support.server import Server, wait_for
from tests.triage.reports import KNOWN

QUESTION = "How to change the dictionary of the recognition model?", "I trained with my own. Where do I set it?"
OWN_ERROR = "识别报错", crash("ValueError: dictionary has 36 entries, but the model gives 97")
RULE_PATH = ".github/paddle-triage/dict-mismatch/family.toml"


class Guide:
    def __init__(self, name):
        self.text = (FIXTURES.parent / "docs" / name).read_text("utf-8")
        self.config, self.rule = self.blocks("toml")
        [self.saved_answer] = self.blocks("text")

    def blocks(self, language):
        return re.findall(rf"(?s)```{language}\n(.*?)```", self.text)

    def arguments(self, words):
        """Of the first command that holds these words."""
        lines = "".join(self.blocks("sh")).splitlines()
        line = next(line for line in lines if line.startswith("paddle-triage ") and words in line)
        return shlex.split(line.replace("OWNER/REPO", "acme/ocr"), comments=True)[1:]


@pytest.fixture(params=["guide.md", "guide.zh-CN.md"])
def guide(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Guide(request.param)


def deliver(github, server):
    while deliveries := github.take_deliveries():
        server.send(*deliveries)
        server.settle()


def test_a_replay_previews_the_config(guide, tmp_path):
    export(tmp_path)
    Path("paddle-triage.toml").write_text(guide.config, "utf-8")

    before, after = (run(*guide.arguments(words), "--json") for words in ("replay", "--config"))

    assert "asked" in {line["outcome"] for line in lines_of(before)}
    assert {line["outcome"] for line in lines_of(after)} == {"answered", "left-alone"}
    assert "paddle-triage.toml" not in after.stderr
    assert Path("report.html").exists()


@pytest.mark.slow
def test_a_replay_previews_a_model(guide, tmp_path):
    export(tmp_path, HISTORY[:1])
    Path("YOUR-CLONE").mkdir()
    Path("YOUR-CLONE/README.md").write_text("# Import\nThe module paddle.fluid is gone.")
    ernie = next(block for block in guide.blocks("sh") if "ernie" in block)
    variables = dict(word.split("=", 1) for word in shlex.split(ernie, comments=True) if word != "export")

    with StandInModel() as model:
        local = {"TRIAGE_MODEL_URL": model.environment["TRIAGE_MODEL_URL"], "TRIAGE_MODEL_KEY": KEY}
        [line] = lines_of(run(*guide.arguments("--review"), "--json", env=variables | local))

    assert line["review"]["result"] == "verdict"
    assert model.requests[0]["temperature"] > 0


@pytest.mark.slow
def test_a_rule_is_drafted_where_the_guide_says_and_passes_its_check(guide, github, sqlite_url, tmp_path):
    commands = Commands(github, sqlite_url, tmp_path)
    issue = github.repository("acme/ocr").open_issue(*OWN_ERROR)

    commands.succeed(*guide.arguments("rules new"), "--issue", issue.number)
    assert Path(RULE_PATH).exists()

    Path(RULE_PATH).write_text(guide.rule, "utf-8")
    assert "No faults" in commands.succeed(*guide.arguments("rules check")).stdout


@pytest.mark.slow
@pytest.mark.usefixtures("graphql")
def test_from_a_dry_run_to_a_maintainers_week(guide, github, sqlite_url, tmp_path):
    repo, commands = github.repository("acme/ocr"), Commands(github, sqlite_url, tmp_path)
    repo.roles["lin"] = "write"
    settings = github.environment("app") | {"DATABASE_URL": sqlite_url}

    rehearsed = repo.open_issue(*KNOWN, author="mei")
    [line] = lines_of(commands.succeed("replay", repo.name, "--json"))
    rule = line["findings"][0]["rule"]
    with Server(tmp_path, settings | {"TRIAGE_MODE": "dry-run"}) as server:
        deliver(github, server)
        assert line["reply"].splitlines()[0] in server.log
        wait_for(lambda: server.metric("triage_syncs_total", result="done"))
        assert github.writes == []

    repo.files[".github/paddle-triage.toml"] = guide.config
    with Server(tmp_path, settings) as server:
        issue = repo.open_issue(*KNOWN, author="wu")
        deliver(github, server)
        assert (len(issue.answers), rehearsed.answers) == (1, [])
        assert f"#{issue.number}" in commands.succeed(*guide.arguments("inbox")).stdout

        asked = repo.open_issue(*QUESTION, author="li")
        deliver(github, server)
        saved = asked.comment(guide.saved_answer, "lin")
        deliver(github, server)
        wait_for(lambda: any(comment.is_saved for comment in commands.threads()[asked.number].comments or ()))
        again = repo.open_issue(*QUESTION, author="chen")
        deliver(github, server)
        assert f"#issuecomment-{saved.id}" in again.answers[0].body

        issue.comment("/diagnose wrong", "lin")
        deliver(github, server)
        assert list(issue.labels) == ["triage/needs-human"]
        wait_for(lambda: commands.stats("--repo", repo.name).get(rule, {}).get("wrong") == 1)

        unknown = repo.open_issue(*OWN_ERROR, author="an")
        deliver(github, server)
        assert unknown.answers == []
        repo.files[RULE_PATH] = guide.rule
        unknown.comment("/diagnose", "lin")
        deliver(github, server)
        assert "rec_char_dict_path" in unknown.answers[0].body
        assert list(unknown.labels) == ["triage/dict-mismatch"]
