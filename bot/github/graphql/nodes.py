"""The GraphQL objects that we read, under GitHub's field names in snake case."""

from typing import Generic, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bot.github.models import Text

Item = TypeVar("Item")


class Node(BaseModel):
    """An object of a reply. Its validator is built at first use, to keep start-up short."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, defer_build=True)


class PageInfo(Node):
    has_next_page: bool = False
    end_cursor: str | None = None


class Connection(Node, Generic[Item]):
    """One page of a list."""

    total_count: int = 0
    page_info: PageInfo = Field(default_factory=PageInfo)
    # Null stands in for whatever GitHub failed to load, or may not show.
    nodes: list[Item | None] | None = None

    @property
    def items(self) -> list[Item]:
        return [node for node in self.nodes or () if node is not None]

    @property
    def next_cursor(self) -> str | None:
        return self.page_info.end_cursor if self.page_info.has_next_page else None


class Actor(Node):
    typename: str = Field(default="User", alias="__typename")
    login: str

    @property
    def rest_login(self) -> str:
        """The login as REST and webhooks spell it. GraphQL leaves out a bot's suffix."""
        return f"{self.login}[bot]" if self.typename == "Bot" else self.login


class Repository(Node):
    database_id: int


class Overview(Repository):
    name_with_owner: str
    visibility: str
    has_discussions_enabled: bool

    @property
    def is_public(self) -> bool:
        return self.visibility == "PUBLIC"


class Updated(Node):
    updated_at: AwareDatetime


class Numbered(Node):
    id: str
    number: int


class Reactors(Node):
    total_count: int


class ReactionGroup(Node):
    content: str
    reactors: Reactors


class Reaction(Node):
    content: str
    created_at: AwareDatetime
    # Null for a bot, and once the account is deleted.
    user: Actor | None = None


class Reacted(Node):
    id: str
    reactions: Connection[Reaction]


class Hideable(Node):
    id: str
    is_minimized: bool = False
    # A discussion's comment that has replies stays as an empty shell when it is deleted.
    deleted_at: AwareDatetime | None = None

    @property
    def is_visible(self) -> bool:
        return not self.is_minimized and self.deleted_at is None


class Post(Updated):
    id: str
    url: str
    body: Text = ""
    created_at: AwareDatetime
    author: Actor | None = None


class Comment(Post, Hideable):
    # The id that REST uses. Only an issue's comments have one.
    full_database_id: int | None = None
    author_association: str = "NONE"
    reaction_groups: list[ReactionGroup] | None = None
    is_answer: bool = False

    def count_reactions(self, *contents: str) -> int:
        return sum(group.reactors.total_count for group in self.reaction_groups or () if group.content in contents)


class TopComment(Comment):
    replies: Connection[Comment] | None = None


class PullRequest(Node):
    url: str
    merged: bool


class Thread(Post):
    """An issue or a discussion, with the first page of its comments."""

    typename: Literal["Issue", "Discussion"] = Field(alias="__typename")
    number: int
    title: Text
    closed: bool
    closed_at: AwareDatetime | None = None
    repository: Repository
    comments: Connection[TopComment]
    closed_by_pull_requests_references: Connection[PullRequest] | None = None
