"""`make demo`: the real server answers two issues on the stand-in GitHub, one by a rule and one from history.

It ends with the inbox of that repository.
"""

import json
import tempfile
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown

from tests.cli.replay.history import crash
from tests.support.indexed import REPEATED, Commands, solved
from tests.support.server import Server, report, wait_for
from tests.support.standin import StandIn

TITLE = "使用 fluid.evaluator.EditDistance 时报错"
SEALED = "RuntimeError: the glyph atlas is sealed"
# Three people meet one error within days.
WAVE = [
    ("Training stops after the upgrade", SEALED, "li", 12),
    ("升级后无法训练", SEALED, "wu", 6),
    ("The quick start fails", SEALED, "chen", 2),
]


def main():
    console = Console(highlight=False, markup=False, soft_wrap=True)
    with tempfile.TemporaryDirectory() as folder, StandIn() as github:
        repo = github.repository("PaddlePaddle/Paddle")
        console.print(f"Started a stand-in GitHub on {github.url}")
        # Its GraphQL needs GitHub's schema from npm, so the history comes from an export.
        github.graphql.enabled = False
        earlier, _ = solved(repo)
        wave = [repo.open_issue(title, crash(error), author, timedelta(days=age)) for title, error, author, age in WAVE]
        wave[0].comment("Which version of Paddle is this?", "maintainer", timedelta(days=11))
        earlier.close()
        github.take_deliveries()
        database = f"sqlite:///{folder}/triage.sqlite"
        commands = Commands(github, database, folder)
        indexed = commands.succeed("index", export([earlier, *wave], folder), "--repo", repo.name)
        console.print(f"Ran paddle-triage index. {indexed.stdout.strip()}")
        with Server(folder, github.environment("app") | {"DATABASE_URL": database}) as server:
            wait_for(lambda: server.metric("triage_index_threads"))
            console.print(f"Started paddle-triage serve on {server.url}")
            known = repo.open_issue(TITLE, report("evaluator"))
            unknown = repo.open_issue("Cannot export my model", REPEATED[1], author="newcomer")
            server.send(*github.take_deliveries())
            server.settle()
            server.stop()
            if not (known.answers and unknown.answers):
                raise SystemExit(f"A comment is missing. The server's log:\n{server.log}")
        show(console, known, "has the error in fixtures/first/evaluator.txt, which a rule knows")
        show(console, unknown, f"has an error that no rule knows, but {earlier.ref} had it too")
        console.print(f"\nWhat its maintainers see with paddle-triage inbox {repo.name}:\n", style="bold")
        console.print(commands.succeed("inbox", repo.name).stdout)


def export(issues, folder):
    path = Path(folder, "issues.json")
    path.write_text(json.dumps(list(map(record, issues))))
    return path


def record(issue):
    """An issue as `gh issue list --json` gives it."""
    url = f"https://github.com/{issue.repository.name}/issues/{issue.number}"
    comments = [post(comment) | {"url": f"{url}#issuecomment-{comment.id}"} for comment in issue.comments]
    return post(issue) | {
        "number": issue.number,
        "title": issue.title,
        "url": url,
        "state": issue.state,
        "comments": comments,
    }


def post(written):
    role = "MEMBER" if written.author == "maintainer" else "NONE"
    author = {"author": {"login": written.author}, "authorAssociation": role}
    return author | {"body": written.body, "createdAt": written.created_at.isoformat()}


def show(console, issue, story):
    [answer] = issue.answers
    console.print(f"\n{issue.ref} {story}. {answer.author} commented:\n", style="bold")
    console.print(Markdown(answer.body) if console.is_terminal else answer.body, soft_wrap=not console.is_terminal)
    console.print(f"\nLabels: {', '.join(issue.labels)}", style="bold")


if __name__ == "__main__":
    main()
