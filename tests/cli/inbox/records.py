"""Records of an export, dated by days before one fixed day."""

from datetime import UTC, datetime, timedelta

from tests.cli.replay.history import issue

DAY = datetime(2024, 6, 30, 12, tzinfo=UTC)
SEALED = "RuntimeError: the glyph atlas is sealed"
ADVICE = "Set `atlas_rows: 8` in `configs/export.yml`, then run the export again."
TITLES = ["Export stops", "升级后无法训练", "The quick start fails", "Trouble on my laptop", "部署失败", "Need help"]


def ago(days):
    return (DAY - timedelta(days=days)).isoformat()


def date_of(days):
    return ago(days)[:10]


def trace(error, file="train.py", function="<module>", facts=""):
    stack = f'Traceback (most recent call last):\n  File "{file}", line 3, in {function}\n    step()'
    return f"The script stops with this error.\n\n{facts}\n\n```\n{stack}\n{error}\n```"


def opened(number, days, body="", *, title=None, author=None, closed=None, comments=()):
    return issue(number, title or TITLES[number % len(TITLES)], body) | {
        "createdAt": ago(days),
        "author": {"login": author or f"user{number}"},
        "state": "OPEN" if closed is None else "CLOSED",
        "closedAt": None if closed is None else ago(closed),
        "comments": list(comments),
    }


def said(days, author, body):
    return {
        "createdAt": ago(days),
        "author": {"login": author},
        "authorAssociation": "MEMBER" if author == "maintainer" else "NONE",
        "body": body,
        "url": f"https://github.com/acme/ocr/issues/1#issuecomment-{days}",
    }


def wave(error=SEALED, first=1, ages=(30, 20, 10), **options):
    return [opened(number, days, trace(error, **options)) for number, days in enumerate(ages, first)]


def answered(number, body, **fields):
    comments = [said(90, "maintainer", ADVICE), said(89, f"user{number}", "That worked, thanks!")]
    return opened(number, 100, body, closed=88, comments=comments, **fields)


def every_section():
    """An item or more in each section."""
    return [
        answered(1, trace("KeyError: 'glyph_atlas_rows'")),
        opened(2, 50, trace("KeyError: 'glyph_atlas_rows'"), comments=[said(40, "maintainer", "Which version is it?")]),
        *wave(first=3, file="/srv/ocr/ppocr/utils/check.py", function="check_version", facts="paddlepaddle==3.0.0"),
        opened(6, 5, trace("NameError: name 'rows' is not defined", "/srv/PaddleOCR/ppocr/data/atlas.py", "cut")),
    ]
