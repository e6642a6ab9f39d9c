"""Keeps the inbox's comment current, and announces each rising problem once. Only the issue remembers what was said."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.issues import IssueApi, read_issue
from bot.github.refs import IssueRef, Repository
from bot.history.inbox.items import Item
from bot.history.inbox.stored import read_inbox
from bot.history.inbox.wording import InboxLanguage
from bot.history.index.store import HistoryStore
from bot.report.reader import read_report
from bot.server.inbox_issue.text import inbox_text, rising_text
from bot.triage.config import Config
from bot.triage.markers import INBOX, Marker, digest
from bot.triage.plan.writes import Delete, Edit, Post, Write
from bot.triage.thread.model import BotComment, as_bot_comment, split_duplicates
from bot.triage.thread.writer import Writer
from bot.triage.update import Triage

_BETWEEN_EDITS = timedelta(hours=1)
_MOST_KEYS = 400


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


def update_inbox_issue(triage: Triage, store: HistoryStore, repository: Repository) -> str | None:
    """Call it once the index is current. Returns what it did, if anything. Raises UnusableInbox and GitHubError."""
    policy, history = triage.policy(repository), store.with_id(repository.id)
    number = policy.config.inbox_issue
    if number is None or policy.broken or history is None or not triage.settings.serves(repository.name):
        return None
    ref = IssueRef(repository=repository, number=number)
    issue_api = IssueApi(triage.github.api(repository), ref, triage.github.login().lower())
    issue = open_inbox_issue(issue_api.api, ref)
    items = read_inbox(store, history, policy.catalog, without=number)

    comments = list(issue_api.comments())
    found = (as_bot_comment(comment, issue_api.login) for comment in comments)
    ours = [comment for comment in found if comment and comment.marker.outcome == INBOX]
    recent = {comment.id for comment in comments if datetime.now(UTC) - comment.updated_at < _BETWEEN_EDITS}
    writes = list(_plan(items, ours, recent, repository.name, _languages(policy.config, issue)))
    if not writes:
        return None
    summary = ", ".join(map(str, writes))
    if policy.mode == "dry-run":
        return f"{ref}: dry run, would {summary}"
    Writer().apply(issue_api, writes, ours)
    return f"{ref}: {summary}"


def _plan(
    items: Sequence[Item],
    ours: Sequence[BotComment],
    recent: set[int],
    repository: str,
    languages: Sequence[InboxLanguage],
) -> Iterator[Write]:
    """The inbox comes last, and lists what has been announced: so an announcement that is deleted stays deleted."""
    comments, duplicates = split_duplicates(ours)
    yield from (Delete(comment_id=duplicate.id) for duplicate in duplicates)

    announced = [key for comment in comments for key in comment.marker.announced.split(",") if key]
    for item in items:
        if item.section != "rising":
            continue
        keys = item.keys or (digest(item.subject),)
        if set(keys).isdisjoint(announced):
            text = rising_text(item, repository, languages)
            yield Post(text=text, marker=_marker(f"rising-{keys[0]}", text, keys))
        announced += keys

    text = inbox_text(items, repository, languages)
    marker = _marker(INBOX, text, announced)
    inbox = next((comment for comment in comments if comment.marker.occasion == INBOX), None)
    if inbox is None:
        yield Post(text=text, marker=marker)
    elif inbox.marker.digest != marker.digest and inbox.id not in recent:
        yield Edit(comment_id=inbox.id, text=text, marker=marker)


def _marker(occasion: str, text: str, keys: Sequence[str]) -> Marker:
    newest = list(dict.fromkeys(reversed(keys)))[:_MOST_KEYS]
    return Marker(occasion=occasion, outcome=INBOX, digest=digest(text), announced=",".join(reversed(newest)))


def _languages(config: Config, issue: models.Issue) -> tuple[InboxLanguage, ...]:
    """`auto` is the language of whoever opened the issue, here as anywhere."""
    language = read_report(issue.title, issue.body).language if config.language == "auto" else config.language
    return ("zh", "en") if language == "both" else (language,)
