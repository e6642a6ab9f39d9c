"""The parts of GitHub's replies that we read. Other keys are skipped."""

from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

from bot.patterns import encodable


def _whole_characters(text: Any) -> Any:
    """Null is no text, and half a surrogate pair is no character."""
    return encodable(text) if isinstance(text, str) else text or ""


Text = Annotated[str, BeforeValidator(_whole_characters)]


class _Shape(BaseModel):
    model_config = ConfigDict(frozen=True)


class User(_Shape):
    login: str
    type: str = "User"


class Authored(_Shape):
    # Null once the account is deleted.
    user: User | None = None

    @property
    def author(self) -> str | None:
        """In lower case, as GitHub compares logins."""
        return self.user.login.lower() if self.user else None

    @property
    def by_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"


class Label(_Shape):
    name: str


class Issue(Authored):
    number: int
    title: Text
    body: Text = ""
    state: str
    locked: bool = False
    labels: tuple[Annotated[Label, BeforeValidator(lambda it: {"name": it} if isinstance(it, str) else it)], ...] = ()
    # How many there are.
    comments: int | None = None
    created_at: AwareDatetime
    pull_request: Any = None
    repository_url: str = ""


class Reactions(_Shape):
    eyes: int = 0


class Comment(Authored):
    id: int
    body: Text = ""
    created_at: AwareDatetime
    updated_at: AwareDatetime
    issue_url: str = ""
    reactions: Reactions | None = None


class Reaction(Authored):
    content: str


class IssueEvent(_Shape):
    event: str
    actor: User | None = None
    label: Label | None = None
    created_at: AwareDatetime


class Permission(_Shape):
    permission: str
    role_name: str = ""
    user: dict[str, Any] | None = None

    @property
    def may_triage(self) -> bool:
        """`permission` calls a triager a reader; `role_name` may be an organisation's own role."""
        rights = (self.user or {}).get("permissions") or {}
        return self.permission in ("admin", "write") or self.role_name == "triage" or bool(rights.get("triage"))


class File(_Shape):
    type: str = "file"
    encoding: str = ""
    content: str = ""


class Repository(_Shape):
    id: int
    full_name: str
    private: bool = False
    archived: bool = False
    has_issues: bool = True
    permissions: dict[str, bool] | None = None


class App(_Shape):
    slug: str
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()


class Installation(_Shape):
    id: int
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()
    suspended_at: str | None = None


class Token(_Shape):
    token: str = Field(repr=False)
    expires_at: AwareDatetime


class Hook(_Shape):
    active: bool = True
    events: tuple[str, ...] = ()
    config: dict[str, Any] = Field(default={}, repr=False)


APP = TypeAdapter(App)
COMMENT = TypeAdapter(Comment)
COMMENTS = TypeAdapter(list[Comment])
EVENTS = TypeAdapter(list[IssueEvent])
FILE: TypeAdapter[File | list[Any]] = TypeAdapter(File | list[Any])
HOOKS = TypeAdapter(list[Hook])
INSTALLATION = TypeAdapter(Installation)
INSTALLATIONS = TypeAdapter(list[Installation])
ISSUE = TypeAdapter(Issue)
ISSUES = TypeAdapter(list[Issue])
OBJECTS = TypeAdapter(list[dict[str, Any]])
PERMISSION = TypeAdapter(Permission)
REACTIONS = TypeAdapter(list[Reaction])
REPOSITORIES = TypeAdapter(list[Repository])
REPOSITORY = TypeAdapter(Repository)
TOKEN = TypeAdapter(Token)
USER = TypeAdapter(User)
