"""The ids that name an issue."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.base import Frozen

# It goes into a URL's path, so `.` and `..` are no names.
REPOSITORY_NAME = r"^[A-Za-z0-9_][A-Za-z0-9_.-]*/\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$"
RepositoryName = Annotated[str, StringConstraints(pattern=REPOSITORY_NAME, max_length=200)]
Id = Annotated[int, Field(gt=0, lt=2**63)]
Mode = Literal["reply", "labels", "command", "dry-run"]


class Repository(Frozen):
    """A repository under the name that it had when we heard of it. Its id never changes."""

    name: RepositoryName
    id: Id
    installation_id: Id | None = None


class IssueRef(Frozen):
    """All that a job holds."""

    repository: Repository
    number: Id

    @property
    def key(self) -> str:
        return f"{self.repository.id}#{self.number}"

    def __str__(self) -> str:
        return f"{self.repository.name}#{self.number}"
