"""GitHub's threads as history knows them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from bot.github import models
from bot.github.client import Api
from bot.github.graphql.nodes import CommentNode, ThreadNode
from bot.github.graphql.threads import WholeThread
from bot.github.issues import IssueApi
from bot.github.refs import IssueRef, Repository
from bot.history.threads import PastComment, PastThread
from bot.triage.commands import asks_to_be_saved
from bot.triage.markers import read_marker

# Anyone can write `/diagnose save`, and each person's rank costs a request.
_MOST_OUTSIDERS = 5


def opening_post(repository: str, issue: models.Issue) -> PastThread:
    """A thread whose comments have not been read."""
    return PastThread(
        repository=repository,
        number=issue.number,
        url=issue.html_url,
        title=issue.title,
        body=issue.body,
        author=issue.author,
        by_maintainer=issue.by_team,
        is_open=issue.state == "open",
        created_at=issue.created_at,
    )


def past_issue(issue_api: IssueApi, issue: models.Issue) -> PastThread:
    """An issue as REST gives it, without its hidden comments. REST tells of no closing pull request."""
    visible = [_rest_comment(comment, issue) for comment in issue_api.comments() if comment.minimized is None]
    thread = opening_post(issue_api.ref.repository.name, issue)
    return thread.model_copy(update={"comments": _with_saves(issue_api, visible)})


def past_thread(api: Api, whole: WholeThread) -> PastThread:
    """A thread as GraphQL gives it, without its hidden and deleted comments."""
    thread = whole.thread
    ref = IssueRef(repository=Repository(name=thread.repository.name, id=thread.repository.id), number=thread.number)
    visible = [_graphql_comment(comment, thread) for comment in whole.comments if comment.is_visible]
    rest: dict[str, object] = {"kind": thread.type.lower(), "comments": _with_saves(IssueApi(api, ref, ""), visible)}
    if thread.state == "closed":
        rest |= {"closed_at": thread.closed_at, "closing_pull_request_url": _merged_pull_request(thread)}
    return opening_post(thread.repository.name, thread).model_copy(update=rest)


def _with_saves(issue_api: IssueApi, comments: Sequence[PastComment]) -> tuple[PastComment, ...]:
    """`/diagnose save` takes the Triage role, as other commands do. A private member looks like an outsider."""
    asking = [comment for comment in comments if not comment.by_bot and asks_to_be_saved(comment.body)]
    team = {comment.author for comment in asking if comment.by_maintainer}
    outsiders = list(dict.fromkeys(comment.author for comment in asking if not comment.by_maintainer))
    maintainers = set()
    for login in filter(None, [*team, *outsiders[:_MOST_OUTSIDERS]]):
        may_triage = issue_api.may_triage(login)
        if may_triage or (may_triage is None and login in team):
            maintainers.add(login)
    saved = {id(comment) for comment in asking if comment.author in maintainers}
    changes = {"is_saved": True, "by_maintainer": True}
    return tuple(comment.model_copy(update=changes) if id(comment) in saved else comment for comment in comments)


def _rest_comment(comment: models.Comment, issue: models.Issue) -> PastComment:
    edited_at = comment.updated_at if comment.updated_at > comment.created_at else None
    pinned_at = comment.pin.pinned_at if comment.pin else None
    return _comment(comment, pinned_at, url=f"{issue.html_url}#issuecomment-{comment.id}", edited_at=edited_at)


def _graphql_comment(comment: CommentNode, thread: ThreadNode) -> PastComment:
    pin = thread.pinned
    return _comment(
        comment,
        pin.pinned_at if pin and pin.comment_id == comment.node_id else None,
        url=comment.html_url,
        edited_at=comment.edited_at,
        is_answer=comment.is_answer,
        accepted_at=thread.answer_chosen_at if comment.is_answer else None,
    )


def _comment(comment: models.Comment, pinned_at: datetime | None, **details: Any) -> PastComment:
    return PastComment(
        author=comment.author,
        # With a token, we comment under a person's account.
        by_bot=comment.by_bot or read_marker(comment.body) is not None,
        by_maintainer=comment.by_team,
        body=comment.body,
        created_at=comment.created_at,
        is_saved=pinned_at is not None,
        pinned_at=pinned_at,
        **details,
    )


def _merged_pull_request(thread: ThreadNode) -> str | None:
    """A pull request that was only linked, or was closed unmerged, fixed nothing."""
    linked = thread.linked_pull_requests.items if thread.linked_pull_requests else []
    return next((pull_request.url for pull_request in linked if pull_request.merged), None)
