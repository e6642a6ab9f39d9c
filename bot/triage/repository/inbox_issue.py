"""The issue that `inbox_issue` names, which `check` and the bot open alike."""

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.issues import read_issue
from bot.github.refs import IssueRef


class UnusableInbox(Exception):
    """The inbox cannot be kept in that issue. The text says why."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(f"inbox_issue = {number} {problem}, so no inbox is written")


def open_inbox_issue(api: Api, ref: IssueRef) -> models.Issue:
    try:
        _, issue = read_issue(api, ref)
    except Permanent as error:
        raise UnusableInbox(ref.number, f"is missing ({error})") from None
    if issue.pull_request:
        raise UnusableInbox(ref.number, "is a pull request")
    if issue.locked:
        raise UnusableInbox(ref.number, "is locked")
    if issue.state != "open":
        raise UnusableInbox(ref.number, "is closed")
    return issue
