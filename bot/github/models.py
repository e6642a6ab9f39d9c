"""GitHub's objects, as REST replies and webhook deliveries both carry them. Keys that we do not read are skipped."""

from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from bot.github.refs import Id, RepositoryName
from bot.patterns import encodable


def _whole_characters(text: Any) -> Any:
    """Turn null into empty text, and replace half a surrogate pair."""
    if isinstance(text, str):
        return encodable(text)
    return text or ""


def _label_object(label: Any) -> Any:
    """An issue may list a label by its name alone."""
    return {"name": label} if isinstance(label, str) else label


Text = Annotated[str, BeforeValidator(_whole_characters)]


class _Object(BaseModel):
    model_config = ConfigDict(frozen=True)


class User(_Object):
    login: str
    type: str = "User"


class Authored(_Object):
    # Null once the account is deleted.
    user: User | None = None
    author_association: Text = ""

    @property
    def author(self) -> str | None:
        """The login in lower case, as GitHub compares logins."""
        return self.user.login.lower() if self.user else None

    @property
    def by_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"

    @property
    def by_team(self) -> bool:
        """Whether GitHub shows the author as one of the team. That is no permission, and misses private members."""
        return self.author_association in ("OWNER", "MEMBER", "COLLABORATOR")


class RepositoryLabel(_Object):
    # An event may have lost it.
    name: Text
    archived_at: str | None = None


class Pin(_Object):
    pinned_at: AwareDatetime


class Issue(Authored):
    """An issue or a pull request. A delivery may leave out any key that has a default."""

    number: Id
    labels: tuple[Annotated[RepositoryLabel, BeforeValidator(_label_object)], ...] = ()
    created_at: AwareDatetime
    pull_request: Any = None
    title: Text = ""
    body: Text = ""
    state: str = "open"
    locked: bool = False
    # How many there are.
    comments: int | None = None
    repository_url: str = ""
    html_url: str = ""
    node_id: str = ""


class Reactions(_Object):
    eyes: int = 0
    thumbs_up: int = Field(default=0, alias="+1")
    thumbs_down: int = Field(default=0, alias="-1")


class CommentText(Authored):
    """As much of a comment as a delivery is read for."""

    body: Text = ""


class Comment(CommentText):
    id: int
    node_id: str = ""
    created_at: AwareDatetime
    updated_at: AwareDatetime
    issue_url: str = ""
    # Set if it is hidden.
    minimized: dict[str, Any] | None = None
    reactions: Reactions | None = None
    pin: Pin | None = None


class Reaction(Authored):
    content: str


class IssueEvent(_Object):
    event: str
    actor: User | None = None
    label: RepositoryLabel | None = None
    created_at: AwareDatetime


class Permission(_Object):
    permission: str
    role_name: str = ""
    user: dict[str, Any] | None = None

    @property
    def may_triage(self) -> bool:
        """Whether the person has the Triage role or a higher one."""
        if self.permission in ("admin", "write"):
            return True
        # `permission` calls a triager a reader, and an organisation's own role may have any name.
        match self.user:
            case {"permissions": {"triage": True}}:
                return True
        return self.role_name == "triage"


class File(_Object):
    encoding: str = ""
    content: str = ""


class FolderItem(_Object):
    type: str
    path: str
    size: int
    # Git's hash of the file, or of all that is in the folder.
    sha: str


class TreeItem(_Object):
    type: str
    mode: str
    path: Text
    sha: str
    size: int = 0


class Tree(_Object):
    tree: list[TreeItem]
    truncated: bool


class RepositoryDetails(_Object):
    id: Id
    full_name: RepositoryName
    private: bool = False
    archived: bool = False
    has_issues: bool = True
    permissions: dict[str, bool] | None = None


class App(_Object):
    slug: str
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()


class NewApp(App):
    """An App just made from a manifest, with the secrets that GitHub shows this once."""

    id: int
    pem: str = Field(repr=False)
    webhook_secret: str | None = Field(default=None, repr=False)


class Installation(_Object):
    id: Id
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()
    suspended_at: str | None = None


class Token(_Object):
    token: str = Field(repr=False)
    expires_at: AwareDatetime


class Hook(_Object):
    active: bool = True
    events: tuple[str, ...] = ()
    config: dict[str, Any] = Field(default={}, repr=False)


class Changes(_Object):
    """What an edit replaced, or where a moved issue came from."""

    old_issue: Any = None
    body: dict[str, Any] | None = None


class IssuesDelivery(_Object):
    issue: Issue
    repository: RepositoryDetails
    installation: Installation | None = None
    sender: User | None = None
    changes: Changes | None = None


class CommentDelivery(IssuesDelivery):
    comment: CommentText
