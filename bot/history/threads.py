"""An issue or a discussion with its comments, whether it came from GitHub or from an export."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import ConfigDict

from bot.base import Frozen

# For a source that says that a comment was edited, and not when: later than anything that confirms it.
EDITED_SOME_TIME = datetime(9999, 1, 1, tzinfo=UTC)


class PastComment(Frozen):
    """A comment that is neither hidden nor deleted."""

    # Release 0.2.0 also stored counts of reactions.
    model_config = ConfigDict(extra="ignore")

    # In lower case. None once the account is deleted.
    author: str | None = None
    by_bot: bool = False
    by_maintainer: bool = False
    body: str = ""
    url: str | None = None
    created_at: datetime | None = None
    # When its text was last changed. None if it never was, or the source does not tell.
    edited_at: datetime | None = None
    # A discussion's accepted answer.
    is_answer: bool = False
    accepted_at: datetime | None = None
    # It is pinned, or is a maintainer's and has the line `/diagnose save`.
    is_saved: bool = False
    pinned_at: datetime | None = None


class PastThread(Frozen):
    """A thread as its source gave it. What an export leaves out is None."""

    repository: str = ""
    number: int
    kind: Literal["issue", "discussion"] = "issue"
    url: str | None = None
    title: str = ""
    body: str = ""
    # In lower case.
    author: str | None = None
    by_maintainer: bool = False
    is_open: bool | None = None
    created_at: datetime | None = None
    closed_at: datetime | None = None
    # Oldest first. A discussion's replies follow the comment that they are under.
    comments: tuple[PastComment, ...] | None = None
    closing_pull_request_url: str | None = None
