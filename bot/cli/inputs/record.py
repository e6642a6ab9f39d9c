"""An issue's JSON, as `gh --json`, the REST API and webhooks spell it."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import PydanticUseDefault

from bot.history.threads import EDITED_SOME_TIME, PastComment, PastThread
from bot.patterns import encodable, pattern
from bot.triage.commands import asks_to_be_saved

_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_ISSUE_URL = pattern(r"/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d{1,9})$")
# `gh` gives a comment's author by login alone, and without `[bot]`.
_BOT_LOGIN = pattern(r"(?:\[bot\]|-bot|^github-actions|^stale)$")


def _text(value: Any) -> Any:
    """Null is no text. Half of a surrogate pair, which JSON can spell, is no character."""
    if value is None:
        return ""
    return encodable(value) if isinstance(value, str) else value


def _as_object(key: str) -> BeforeValidator:
    """Take a bare value for an object with that one key."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


def _or_default(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise PydanticUseDefault from None


def _with_zone(moment: datetime) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _either(*keys: str | AliasPath) -> Any:
    return Field(validation_alias=AliasChoices(*keys))


# A diagnosis needs only the title and the body, so any other key in a shape of its own is passed over.
_OPTIONAL = WrapValidator(_or_default)
_Text = Annotated[str, BeforeValidator(_text)]
_OptionalText = Annotated[_Text, _OPTIONAL]
_OptionalTime = Annotated[Annotated[datetime, AfterValidator(_with_zone)] | None, _OPTIONAL]


class _Author(BaseModel):
    login: _Text = ""
    type: _Text = ""
    is_bot: bool = False

    @property
    def is_app(self) -> bool:
        return self.is_bot or self.type == "Bot"

    @property
    def account(self) -> str | None:
        """The login in lower case, or None if the account is deleted."""
        login = self.login.lower()
        return None if login in ("", "ghost") else login


class _PullRequest(BaseModel):
    url: _Text


class _LabelRecord(BaseModel):
    name: _Text


class _PostRecord(BaseModel):
    body: _Text = ""
    author: Annotated[_Author, _as_object("login"), _OPTIONAL, _either("author", "user")] = _Author()
    url: Annotated[_OptionalText, _either("html_url", "url")] = ""
    created_at: Annotated[_OptionalTime, _either("createdAt", "created_at")] = None
    association: Annotated[_OptionalText, _either("authorAssociation", "author_association")] = ""

    @property
    def by_maintainer(self) -> bool:
        return self.association in _MAINTAINERS


class _CommentRecord(_PostRecord):
    minimized: Annotated[Any, _either("isMinimized", "minimized")] = None
    # `gh` tells whether a comment was edited, and the REST API when.
    was_edited: Annotated[Any, _either("includesCreatedEdit")] = None
    updated_at: _OptionalTime = None
    pinned_at: Annotated[_OptionalTime, _either(AliasPath("pin", "pinned_at"), "pinnedAt")] = None

    @property
    def edited_at(self) -> datetime | None:
        if self.updated_at and self.created_at and self.updated_at > self.created_at:
            return self.updated_at
        return EDITED_SOME_TIME if self.was_edited else None

    @property
    def is_ours(self) -> bool:
        return "<!-- paddle-triage" in self.body

    @property
    def by_bot(self) -> bool:
        return self.author.is_app or self.is_ours or bool(_BOT_LOGIN.search(self.author.login.lower()))

    def past_comment(self, *, pinned: bool) -> PastComment:
        has_line = self.by_maintainer and not self.by_bot and asks_to_be_saved(self.body)
        return PastComment(
            author=self.author.account,
            by_bot=self.by_bot,
            by_maintainer=self.by_maintainer,
            body=self.body,
            url=self.url or None,
            created_at=self.created_at,
            edited_at=self.edited_at,
            is_saved=has_line or pinned or self.pinned_at is not None,
            pinned_at=self.pinned_at,
        )


class IssueRecord(_PostRecord):
    """One issue. Validation fails only if its title or its body is not text."""

    title: _Text = ""
    # A database's column holds no more.
    number: Annotated[int | None, Field(gt=0, lt=1 << 31), _OPTIONAL] = None
    id: Annotated[_Text | int, _OPTIONAL] = ""
    state: _OptionalText = ""
    closed_at: Annotated[_OptionalTime, _either("closedAt", "closed_at")] = None
    # `gh` lists the comments, and the REST API counts them under the same key.
    comments: Annotated[tuple[Annotated[_CommentRecord, _as_object("body")], ...] | None, _OPTIONAL] = None
    comment_count: Annotated[int | None, _OPTIONAL, _either(AliasPath("comments", "totalCount"), "comments")] = None
    pinned_comment: Annotated[_CommentRecord | None, _OPTIONAL] = None
    closed_by: Annotated[tuple[_PullRequest, ...], _OPTIONAL, _either("closedByPullRequestsReferences")] = ()
    labels: Annotated[tuple[Annotated[_LabelRecord, _as_object("name")], ...], _OPTIONAL] = ()
    pull_request: Any = None

    @property
    def is_pull_request(self) -> bool:
        return self.pull_request is not None or self.url.endswith(f"/pull/{self.number}")

    def own_comments(self) -> tuple[str, ...]:
        """The comments that are known to be the reporter's."""
        if not self.author.login:
            return ()
        return tuple(comment.body for comment in self.comments or () if comment.author.login == self.author.login)

    def presumed_own_comments(self) -> tuple[str, ...]:
        """The comments that may be the reporter's, since a file written by hand seldom names the authors."""
        return tuple(comment.body for comment in self.comments or () if self._may_be_own(comment))

    def _may_be_own(self, comment: _CommentRecord) -> bool:
        if self.author.login:
            return comment.author.login in (self.author.login, "")
        return not comment.by_maintainer and not comment.is_ours

    def past_thread(self) -> PastThread | None:
        """The issue as history keeps it. None if it has no number, since nothing could link to it."""
        address = _ISSUE_URL.search(self.url)
        repository, number = (address[1], int(address[2])) if address else ("", None)
        number = self.number or number
        if number is None:
            return None
        is_open = {"open": True, "closed": False}.get(self.state.lower())
        # An open issue lists the pull requests that would close it.
        was_closed_by = () if is_open else self.closed_by
        return PastThread(
            repository=repository,
            number=number,
            url=self.url or None,
            title=self.title,
            body=self.body,
            author=self.author.account,
            by_maintainer=self.by_maintainer,
            is_open=is_open,
            created_at=self.created_at,
            closed_at=None if is_open else self.closed_at,
            comments=self._past_comments(),
            closing_pull_request_url=next((pull_request.url for pull_request in was_closed_by), None),
        )

    def _past_comments(self) -> tuple[PastComment, ...] | None:
        pinned = self.pinned_comment
        if self.comments is None and pinned is None:
            return () if self.comment_count == 0 else None
        comments = list(self.comments or ())
        if pinned:
            # The REST API gives this one with the issue, and its copy says when it was pinned.
            comments = [pinned if comment.url == pinned.url else comment for comment in comments] or [pinned]
        return tuple(comment.past_comment(pinned=comment is pinned) for comment in comments if not comment.minimized)


def is_issue(value: Any) -> bool:
    """Whether decoded JSON is meant as an issue."""
    return isinstance(value, dict) and not value.keys().isdisjoint({"title", "body"})
