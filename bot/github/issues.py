"""Every request about one issue: its comments, reactions and labels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Permanent
from bot.github.refs import IssueRef
from bot.github.repositories import read_repository


class _Rendered(BaseModel):
    body_html: models.Text = ""


def read_issue(api: Api, ref: IssueRef) -> tuple[IssueRef, models.Issue]:
    """The issue, and its reference under the repository's present name.

    An issue that moved is not followed: its new home has its own events and settings.
    """
    issue = api.get(f"/repos/{ref.repository.name}/issues/{ref.number}").read(models.Issue)
    name = issue.repository_url.rpartition("/repos/")[2] or ref.repository.name
    if name.lower() == ref.repository.name.lower():
        return ref, issue
    if read_repository(api, name).id != ref.repository.id:
        raise Permanent(f"moved to {name}#{issue.number}")
    return IssueRef(repository=ref.repository.model_copy(update={"name": name}), number=ref.number), issue


@dataclass(frozen=True)
class IssueApi:
    """One issue on GitHub. `login` is ours, in lower case."""

    api: Api
    ref: IssueRef
    login: str

    def comments(self) -> Iterator[models.Comment]:
        return self.api.items(f"{self._issue_path}/comments", models.Comment)

    def events(self) -> Iterator[models.IssueEvent]:
        with _unless_gone():
            yield from self.api.items(f"{self._issue_path}/events", models.IssueEvent)

    def reactions(self, comment_id: int, content: str) -> Iterator[models.Reaction]:
        with _unless_gone():
            yield from self.api.items(f"{self._comment_path(comment_id)}/reactions", models.Reaction, content=content)

    def rendered_bodies(self) -> Iterator[str]:
        """The HTML of the issue, and then of its comments. Only there has a private picture an address that opens."""
        html = "application/vnd.github.html+json"
        yield self.api.send("GET", self._issue_path, accept=html).read(_Rendered).body_html
        for comment in self.api.items(f"{self._issue_path}/comments", _Rendered, accept=html):
            yield comment.body_html

    def is_private(self) -> bool:
        return read_repository(self.api, self.ref.repository.name).private

    def may_triage(self, login: str) -> bool | None:
        """Whether this person has the Triage role here, or a higher one. None if our own role is too low to ask."""
        try:
            response = self.api.get(f"{self._repository_path}/collaborators/{quote(login, safe='')}/permission")
        except Permanent as error:
            if error.status == 403:
                return None
            if error.status == 404:
                return False
            raise
        return response.read(models.Permission).may_triage

    def find_label(self, name: str) -> models.RepositoryLabel | None:
        """The repository's label of this name, if it has one."""
        with _unless_gone():
            return self.api.get(f"{self._repository_path}/labels/{quote(name, safe='')}").read(models.RepositoryLabel)
        return None

    def post_comment(self, body: str) -> models.Comment:
        return self.api.write("POST", f"{self._issue_path}/comments", {"body": body}).read(models.Comment)

    def edit_comment(self, comment_id: int, body: str) -> None:
        with _unless_gone():
            self.api.write("PATCH", self._comment_path(comment_id), {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        with _unless_gone():
            self.api.write("DELETE", self._comment_path(comment_id))

    def take_back_comment(self, comment_id: int) -> None:
        """Delete a comment without pacing, since no later run could tell that it is ours."""
        self.api.send("DELETE", self._comment_path(comment_id))

    def react(self, comment_id: int, content: str) -> None:
        with _unless_gone():
            self.api.write("POST", f"{self._comment_path(comment_id)}/reactions", {"content": content})

    def create_label(self, name: str, color: str, description: str) -> None:
        label = {"name": name, "color": color, "description": description}
        self.api.write("POST", f"{self._repository_path}/labels", label)

    def add_labels(self, names: Sequence[str]) -> None:
        self.api.write("POST", f"{self._issue_path}/labels", {"labels": list(names)})

    def remove_label(self, name: str) -> None:
        with _unless_gone():
            self.api.write("DELETE", f"{self._issue_path}/labels/{quote(name, safe='')}")

    @property
    def _repository_path(self) -> str:
        return f"/repos/{self.ref.repository.name}"

    @property
    def _issue_path(self) -> str:
        return f"{self._repository_path}/issues/{self.ref.number}"

    def _comment_path(self, comment_id: int) -> str:
        return f"{self._repository_path}/issues/comments/{comment_id}"


@contextmanager
def _unless_gone() -> Iterator[None]:
    """Ignore a 404: a person may remove an issue, a comment or a label while we work."""
    try:
        yield
    except Permanent as error:
        if error.status != 404:
            raise
