"""Repositories, issues and comments, and what people can do to them. Each deed yields its webhook delivery."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import wraps

from bot.github import refs


def now():
    return datetime.now(UTC).replace(microsecond=0)


def atomic(method):
    @wraps(method)
    def locked(self, *args, **kwargs):
        with self.github.lock:
            return method(self, *args, **kwargs)

    return locked


@dataclass
class Label:
    id: int
    name: str
    color: str = "ededed"
    description: str | None = None
    archived: bool = False


@dataclass
class LabelEvent:
    id: int
    event: str
    actor: str
    label: Label
    at: datetime = field(default_factory=now)


class Comment:
    def __init__(self, issue, body, author, age):
        self.github, self.issue, self.body, self.author = issue.github, issue, body, author
        self.id = next(self.github.ids)
        self.created_at = self.updated_at = now() - age
        self.reactions = []  # (login, content)
        self.hidden = None  # The reason, if it is.
        self.github.nodes[self.id] = self

    def __repr__(self):
        return f"Comment({self.author}: {self.body!r})"

    @atomic
    def edit(self, body, by=None):
        changes = {"body": {"from": self.body}}
        self.body = body
        self.updated_at = self.issue.updated_at = now()
        self.issue.emit("edited", by or self.author, comment=self, changes=changes)

    @atomic
    def delete(self, by="maintainer"):
        self.issue.comments = [comment for comment in self.issue.comments if comment is not self]
        del self.issue.repository.comments[self.id], self.github.nodes[self.id]
        self.issue.updated_at = now()
        self.issue.emit("deleted", by, comment=self)

    @atomic
    def hide(self, reason="spam"):
        """No webhook tells of it, and no time changes."""
        self.hidden = reason

    @atomic
    def pin(self, by="maintainer"):
        """Whether it changes the issue's time is not documented, so here it does not."""
        self.issue.pinned, self.issue.pinned_at = self, now()
        self.issue.emit("pinned", by, comment=self)

    @atomic
    def unpin(self, by="maintainer"):
        self.issue.pinned = None
        self.issue.emit("unpinned", by, comment=self)

    @atomic
    def react(self, content, by):
        if (by, content) not in self.reactions:
            self.reactions.append((by, content))


class Issue:
    def __init__(self, repository, title, body, author, age, pull_request):
        self.github, self.repository = repository.github, repository
        self.title, self.body, self.author, self.pull_request = title, body, author, pull_request
        self.id, self.number = next(self.github.ids), repository.next_number()
        self.created_at = self.updated_at = now() - age
        self.state, self.locked, self.deleted = "open", False, False
        self.labels, self.comments, self.events = [], [], []
        self.pinned = self.pinned_at = None
        self.closed_at, self.linked_pull_requests = None, []  # (number, merged)
        self.github.nodes[self.id] = self

    @property
    def ref(self):
        return refs.IssueRef(repository=self.repository.ref, number=self.number)

    @property
    def answers(self):
        return [comment for comment in self.comments if comment.author in self.github.bot_logins]

    def emit(self, action, sender, **parts):
        self.github.emit(self, action, sender, **parts)

    def _changed(self, action, sender, **parts):
        self.updated_at = now()
        self.emit(action, sender, **parts)

    @atomic
    def edit(self, body=..., title=...):
        new = {key: value for key, value in (("body", body), ("title", title)) if value is not ...}
        changes = {key: {"from": getattr(self, key) or ""} for key in new}
        vars(self).update(new)
        self._changed("edited", self.author, changes=changes)

    @atomic
    def comment(self, body, author="reporter", age=timedelta(0)):
        comment = Comment(self, body, author, age)
        self.comments = [*self.comments, comment]
        self.repository.comments[comment.id] = comment
        self.updated_at = max(self.updated_at, comment.created_at)
        self.emit("created", author, comment=comment)
        return comment

    @atomic
    def label(self, name, by="maintainer"):
        label = self.repository.labels.get(name.lower()) or self.repository.create_label(name)
        if label.name not in self.labels:
            self.labels = [*self.labels, label.name]
            self.events.append(LabelEvent(next(self.github.ids), "labeled", by, label))
            self._changed("labeled", by, label=label)

    @atomic
    def unlabel(self, name, by="maintainer"):
        label = self.repository.labels[name.lower()]
        self.labels = [other for other in self.labels if other != label.name]
        self.events.append(LabelEvent(next(self.github.ids), "unlabeled", by, label))
        self._changed("unlabeled", by, label=label)

    @atomic
    def close(self, by="maintainer"):
        self.state, self.closed_at = "closed", now()
        self._changed("closed", by)

    @atomic
    def lock(self, by="maintainer"):
        self.locked = True
        self._changed("locked", by)

    @atomic
    def delete(self, by="maintainer"):
        self.deleted = True
        self._changed("deleted", by)

    @atomic
    def transfer(self, repository, by="maintainer"):
        """The old repository keeps the issue under its old number, which now redirects."""
        changes = self.github.json.origin(self)
        self.repository, self.number, self.labels = repository, repository.next_number(), []
        repository.issues[self.number] = self
        repository.comments.update({comment.id: comment for comment in self.comments})
        self._changed("opened", by, changes=changes)
        return self


class Repository:
    def __init__(self, github, name, installation):
        self.github, self.name, self.installation = github, name, installation
        self.id = next(github.ids)
        self.private = self.archived = self.has_discussions = False
        self.discussions = {}
        self.issues, self.comments, self.labels, self.files = {}, {}, {}, {}
        # The most entries that a recursive list of its files has.
        self.longest_tree = 100_000
        self.roles = {"maintainer": "write", github.TOKEN_LOGIN: "admin"}
        # Logins that GitHub does not show as collaborators, as with an organisation's private members.
        self.private_members = set()
        self.hook_events = ["issues", "issue_comment"]

    @property
    def ref(self):
        installation = self.installation if self.github.kind == "app" else None
        return refs.Repository(name=self.name, id=self.id, installation_id=installation)

    def next_number(self):
        return len(self.issues) + len(self.discussions) + 1

    @atomic
    def make_private(self):
        self.private = True
        self.github.deliver("repository", "privatized", self, "maintainer", {})

    @atomic
    def delete(self):
        del self.github.by_id[self.id], self.github.repositories[self.name.lower()]

    @atomic
    def open_issue(self, title, body, author="reporter", age=timedelta(0), pull_request=False):
        issue = Issue(self, title, body, author, age, pull_request)
        self.issues[issue.number] = issue
        if not pull_request:
            issue.emit("opened", author)
        return issue

    @atomic
    def create_label(self, name, color="ededed", description=None):
        return self.labels.setdefault(name.lower(), Label(next(self.github.ids), name, color, description))

    @atomic
    def rename(self, name):
        """The old name stays known, and redirects."""
        self.name = name
        self.github.repositories[name.lower()] = self
