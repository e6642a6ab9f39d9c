"""The maintainers' guide, walked against the stand-in with the real server and the guide's own files."""

import re

from tests.cli.replay.history import crash, lines_of
from tests.support.indexed import Commands
from tests.support.samples import FIXTURES
from tests.support.server import Server, wait_for
from tests.triage.reports import KNOWN

GUIDE = (FIXTURES.parent / "docs" / "guide.zh-CN.md").read_text("utf-8")
CONFIG, RULE = re.findall(r"(?s)```toml\n(.*?)```", GUIDE)
OWN_ERROR = "识别报错", crash("ValueError: dictionary has 36 entries, but the model gives 97")


def deliver(github, server):
    while deliveries := github.take_deliveries():
        server.send(*deliveries)
        server.settle()


def test_from_replay_to_a_rule_of_ones_own(github, sqlite_url, tmp_path):
    repo, commands = github.repository("acme/ocr"), Commands(github, sqlite_url, tmp_path)
    repo.roles["lin"] = "write"
    settings = github.environment("app") | {"DATABASE_URL": sqlite_url}

    rehearsed = repo.open_issue(*KNOWN, author="mei")
    [line] = lines_of(commands.succeed("replay", repo.name, "--json"))
    rule = line["findings"][0]["rule"]
    with Server(tmp_path, settings | {"TRIAGE_MODE": "dry-run"}) as server:
        deliver(github, server)
        assert line["reply"].splitlines()[0] in server.log
        assert github.writes == []

    repo.files[".github/paddle-triage.toml"] = CONFIG.replace('mode = "labels"', "")
    with Server(tmp_path, settings) as server:
        issue = repo.open_issue(*KNOWN, author="wu")
        deliver(github, server)
        assert (len(issue.answers), rehearsed.answers) == (1, [])

        issue.comment("/diagnose 不对", "lin")
        deliver(github, server)
        assert list(issue.labels) == ["triage/needs-human"]
        wait_for(lambda: commands.stats("--repo", repo.name).get(rule, {}).get("wrong") == 1)

        unknown = repo.open_issue(*OWN_ERROR, author="an")
        deliver(github, server)
        assert unknown.answers == []
        repo.files[".github/paddle-triage/dict-mismatch/family.toml"] = RULE
        unknown.comment("/diagnose", "lin")
        deliver(github, server)
        assert "rec_char_dict_path" in unknown.answers[0].body
        assert list(unknown.labels) == ["triage/dict-mismatch"]
