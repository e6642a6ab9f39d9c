"""The GraphQL objects that we read. Threads and comments extend REST's models, whose names the queries give them."""

from typing import Annotated, Generic, Literal, TypeVar

from pydantic import AliasPath, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_camel

from bot.github import models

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
    # Null stands in for whatever GitHub may not show.
    nodes: list[Item | None] | None = None

    @property
    def items(self) -> list[Item]:
        return [node for node in self.nodes or () if node is not None]

    @property
    def next_cursor(self) -> str | None:
        return self.page_info.end_cursor if self.page_info.has_next_page else None


class RepositoryNode(Node):
    id: int = Field(alias="databaseId")
    name: str = Field(alias="nameWithOwner")
    visibility: str
    has_discussions_enabled: bool

    @property
    def is_public(self) -> bool:
        return self.visibility == "PUBLIC"


class ListedThread(Node):
    id: str
    number: int
    updated_at: AwareDatetime


class ReactionNode(Node):
    content: str
    created_at: AwareDatetime
    # Null for a bot, and once the account is deleted.
    user: models.User | None = None


class Reacted(Node):
    id: str
    reactions: Connection[ReactionNode]


class PullRequestNode(Node):
    url: str
    merged: bool


class PinNode(Node):
    comment_id: str = Field(validation_alias=AliasPath("issueComment", "id"))
    pinned_at: AwareDatetime


class PostNode(models.Authored):
    """What a thread and a comment have alike."""

    model_config = ConfigDict(defer_build=True)

    updated_at: AwareDatetime
    html_url: str

    @field_validator("user")
    @classmethod
    def _with_bot_suffix(cls, user: models.User | None) -> models.User | None:
        """REST and webhooks end a bot's login so, and GraphQL does not."""
        if user and user.type == "Bot":
            return models.User(login=f"{user.login}[bot]", type=user.type)
        return user


class CommentNode(PostNode, models.Comment):
    # A discussion's comments have none.
    id: int = 0
    minimized: Annotated[dict[str, object] | None, BeforeValidator(lambda hidden: {} if hidden else None)] = None
    edited_at: AwareDatetime | None = None
    # A discussion's comment that has replies stays as an empty shell when it is deleted.
    deleted_at: AwareDatetime | None = None
    is_answer: bool = False

    @property
    def is_visible(self) -> bool:
        return self.minimized is None and self.deleted_at is None


class TopCommentNode(CommentNode):
    replies: Connection[CommentNode] | None = None


class ThreadNode(PostNode, models.Issue):
    """An issue or a discussion, with the first page of its comments."""

    type: Literal["Issue", "Discussion"]
    state: Annotated[str, BeforeValidator(lambda closed: "closed" if closed else "open")] = Field(alias="closed")
    closed_at: AwareDatetime | None = None
    answer_chosen_at: AwareDatetime | None = None
    pinned: PinNode | None = None
    repository: RepositoryNode
    first_comments: Connection[TopCommentNode]
    linked_pull_requests: Connection[PullRequestNode] | None = None


class TreeNode(Node):
    oid: str


class Located(Node):
    url: str


class CommitNode(Node):
    oid: str
    tree: TreeNode
    repository: Located


class BlobNode(Node):
    # Empty if the file is binary.
    text: models.Text
    is_truncated: bool
