"""GitHub's objects as history stores them, and as feedback is read from them."""

from collections.abc import Collection

from bot.github import models
from bot.github.graphql import nodes
from bot.github.graphql.threads import WholeThread
from bot.history.thread_store import StoredThread
from bot.history.threads import PastComment, PastThread
from bot.triage.markers import read_marker
from bot.triage.thread.feedback import Answer, read_answers

_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")


def stored_thread(repository: str, whole: WholeThread) -> StoredThread:
    """A thread from GraphQL, without its hidden and deleted comments."""
    node = whole.node
    comments = [comment for comment in whole.comments if comment.is_visible]
    thread = PastThread(
        repository=repository,
        number=node.number,
        kind="issue" if node.typename == "Issue" else "discussion",
        url=node.url,
        title=node.title,
        body=node.body,
        author=_author(node),
        is_open=not node.closed,
        created_at=node.created_at,
        closed_at=node.closed_at if node.closed else None,
        comments=tuple(map(_past_comment, comments)),
        closing_pull_request_url=_closing_pull_request(node),
    )
    return StoredThread(
        thread=thread,
        node_id=node.id,
        updated_at=node.updated_at.timestamp(),
        comment_node_ids={comment.url: comment.id for comment in comments},
    )


def stored_issue(repository: str, issue: models.Issue) -> StoredThread:
    """An issue from REST, without its comments. Any reading of the whole thread replaces it."""
    thread = PastThread(
        repository=repository,
        number=issue.number,
        url=issue.html_url,
        title=issue.title,
        body=issue.body,
        author=issue.author,
        is_open=issue.state == "open",
        created_at=issue.created_at,
    )
    return StoredThread(thread=thread, node_id=issue.node_id, updated_at=0)


def answers_in(whole: WholeThread, logins: Collection[str]) -> list[Answer]:
    """What was answered on an issue under any of these logins, with the verdicts that people wrote."""
    node = whole.node
    present = {_author(comment) for comment in whole.comments}.intersection(logins)
    if node.typename != "Issue" or not present:
        return []
    state = "closed" if node.closed else "open"
    issue = models.Issue(
        user=_user(node), number=node.number, title=node.title, body=node.body, state=state, created_at=node.created_at
    )
    comments = [_rest_comment(comment) for comment in whole.comments]
    return [answer for login in logins if login in present for answer in read_answers(issue, comments, login)]


def _past_comment(comment: nodes.Comment) -> PastComment:
    is_bot_account = comment.author is not None and comment.author.typename == "Bot"
    return PastComment(
        author=_author(comment),
        # With a token, we comment under a person's account.
        by_bot=is_bot_account or read_marker(comment.body) is not None,
        by_maintainer=comment.author_association in _MAINTAINERS,
        body=comment.body,
        url=comment.url,
        created_at=comment.created_at,
        likes=comment.count_reactions("THUMBS_UP", "HEART", "HOORAY", "ROCKET"),
        dislikes=comment.count_reactions("THUMBS_DOWN", "CONFUSED"),
        is_answer=comment.is_answer,
    )


def _rest_comment(comment: nodes.Comment) -> models.Comment:
    return models.Comment.model_validate(
        {
            "id": comment.full_database_id,
            "node_id": comment.id,
            "user": _user(comment),
            "author_association": comment.author_association,
            "body": comment.body,
            "created_at": comment.created_at,
            "updated_at": comment.updated_at,
            "minimized": {"reason": "hidden"} if comment.is_minimized else None,
        }
    )


def _closing_pull_request(node: nodes.Thread) -> str | None:
    """A pull request that was only linked, or was closed unmerged, fixed nothing."""
    linked = node.closed_by_pull_requests_references
    if not node.closed or linked is None:
        return None
    return next((pull_request.url for pull_request in linked.items if pull_request.merged), None)


def _author(post: nodes.Post) -> str | None:
    return post.author.rest_login.lower() if post.author else None


def _user(post: nodes.Post) -> models.User | None:
    return models.User(login=post.author.rest_login, type=post.author.typename) if post.author else None
