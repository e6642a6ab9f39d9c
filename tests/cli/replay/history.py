"""A small history of issues, one of each result, and a way to run a command."""

import json
from pathlib import Path

from click.testing import CliRunner

from bot.cli import main

ALL_CHECKS = "--config", Path(__file__).with_name("all_checks.toml")
# Relative addresses: were one to come alive, it would be noticed, and reach only the test's own folder.
MARKUP = "</samp></script><script>window.ran=1</script><img src=x.png onerror=window.ran=1>\"'> ![a](y.png) {{ 7*7 }}"


def crash(error, version=None):
    facts = f"paddlepaddle=={version}\n\n" if version else ""
    stack = 'Traceback (most recent call last):\n  File "train.py", line 3, in <module>\n    main()'
    return f"The script stops with this error as soon as I start it.\n\n{facts}```\n{stack}\n{error}\n```"


def issue(number, title, body):
    return {"number": number, "title": title, "body": body, "url": f"https://github.com/acme/ocr/issues/{number}"}


HISTORY = [
    issue(1, "Import fails", crash("ModuleNotFoundError: No module named 'paddle.fluid'", "2.6.1")),
    issue(2, "Training stops", crash("OSError: (External) CUDNN error(4), CUDNN_STATUS_INTERNAL_ERROR.", "3.0.0")),
    issue(3, "It crashes", "The program crashes with an error when I start the training."),
    issue(4, "Odd error", crash("RuntimeError: the glyph atlas is sealed", "2.6.2")),
    issue(5, "Shard trouble", crash("RuntimeError: shard 3 of /home/mei/data/a.idx has no manifest", "3.0.0")),
    issue(6, "分片出错", crash("RuntimeError: shard 41 of /srv/sets/a.idx has no manifest")),
    issue(7, "Feature request: a Rust binding", "It would be nice to have support for Rust."),
]


ERROR = crash("KeyError: 'num_seg'")
FIX_URL = "https://github.com/acme/ocr/issues/1#issuecomment-11"


def opened(number, day, author, **fields):
    when = {"createdAt": f"2024-03-{day:02}T00:00:00Z", "author": {"login": author}}
    return issue(number, f"Export {number} fails", ERROR) | when | fields


def comment(day, author, body, url=None):
    return {"createdAt": f"2024-03-{day:02}T00:00:00Z", "author": {"login": author}, "body": body, "url": url}


SOLVED = opened(
    1,
    1,
    "mei",
    state="CLOSED",
    closedAt="2024-03-06T00:00:00Z",
    comments=[comment(4, "li", "Set num_seg=8 in the config.", FIX_URL), comment(5, "mei", "That solved it")],
)


def export(folder, records=HISTORY):
    path = folder / "issues.json"
    path.write_text(json.dumps(records, ensure_ascii=False), encoding="utf-8")
    return path


def run(*arguments, env=None, **options):
    env = {"TRIAGE_RESPONSES": None, **(env or {})}
    return CliRunner().invoke(main, [*map(str, arguments)], env=env, catch_exceptions=False, **options)


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
