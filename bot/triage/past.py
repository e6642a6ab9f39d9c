"""GitHub's threads as history knows them."""

from collections.abc import Iterable
from typing import Any

from bot.github import models
from bot.github.graphql.nodes import CommentNode, ThreadNode
from bot.github.graphql.threads import WholeThread
from bot.history.threads import PastComment, PastThread
from bot.triage.markers import read_marker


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


def past_issue(repository: str, issue: models.Issue, comments: Iterable[models.Comment]) -> PastThread:
    """An issue as REST gives it, without its hidden comments. REST tells of no closing pull request."""
    visible = tuple(_rest_comment(comment, issue) for comment in comments if comment.minimized is None)
    return opening_post(repository, issue).model_copy(update={"comments": visible})


def past_thread(whole: WholeThread) -> PastThread:
    """A thread as GraphQL gives it, without its hidden and deleted comments."""
    thread = whole.thread
    rest: dict[str, object] = {
        "kind": thread.type.lower(),
        "comments": tuple(_graphql_comment(comment, thread) for comment in whole.comments if comment.is_visible),
    }
    if thread.state == "closed":
        rest |= {"closed_at": thread.closed_at, "closing_pull_request_url": _merged_pull_request(thread)}
    return opening_post(thread.repository.name, thread).model_copy(update=rest)


def _rest_comment(comment: models.Comment, issue: models.Issue) -> PastComment:
    edited_at = comment.updated_at if comment.updated_at > comment.created_at else None
    return _comment(comment, url=f"{issue.html_url}#issuecomment-{comment.id}", edited_at=edited_at)


def _graphql_comment(comment: CommentNode, thread: ThreadNode) -> PastComment:
    return _comment(
        comment,
        url=comment.html_url,
        edited_at=comment.edited_at,
        is_answer=comment.is_answer,
        accepted_at=thread.answer_chosen_at if comment.is_answer else None,
    )


def _comment(comment: models.Comment, **details: Any) -> PastComment:
    return PastComment(
        author=comment.author,
        # With a token, we comment under a person's account.
        by_bot=comment.by_bot or read_marker(comment.body) is not None,
        by_maintainer=comment.by_team,
        body=comment.body,
        created_at=comment.created_at,
        **details,
    )


def _merged_pull_request(thread: ThreadNode) -> str | None:
    """A pull request that was only linked, or was closed unmerged, fixed nothing."""
    linked = thread.linked_pull_requests.items if thread.linked_pull_requests else []
    return next((pull_request.url for pull_request in linked if pull_request.merged), None)
