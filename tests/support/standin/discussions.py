"""Discussions, which only GraphQL and webhooks show."""

from datetime import timedelta

from tests.support.standin.state import Comment, atomic, now


class DiscussionComment(Comment):
    def __init__(self, discussion, body, author, age, parent):
        super().__init__(discussion, body, author, age)
        self.parent, self.replies, self.deleted_at = parent, [], None

    @atomic
    def reply(self, body, author="reporter", age=timedelta(0)):
        return self.issue.comment(body, author, age, parent=self)

    @atomic
    def accept(self, by="maintainer"):
        self.issue.answer, self.issue.answered_at = self, now()
        self.issue.emit("answered", by)

    @atomic
    def delete(self, by="maintainer"):
        """One that has replies stays, as an empty shell."""
        if self.replies:
            self.body, self.deleted_at = "", now()
        else:
            (self.parent.replies if self.parent else self.issue.comments).remove(self)
            del self.github.nodes[self.id]
        self.issue.emit("deleted", by, comment=self)


class Discussion:
    """It takes its number from the same series as the issues."""

    def __init__(self, repository, title, body, author="reporter", age=timedelta(0)):
        self.github, self.repository = repository.github, repository
        self.title, self.body, self.author = title, body, author
        self.id, self.number = next(self.github.ids), repository.next_number()
        self.created_at = self.updated_at = now() - age
        self.state, self.closed_at, self.deleted = "open", None, False
        self.comments, self.answer = [], None
        with self.github.lock:
            repository.has_discussions = True
            repository.discussions[self.number] = self.github.nodes[self.id] = self
            self.emit("created", author)

    @atomic
    def comment(self, body, author="reporter", age=timedelta(0), parent=None):
        comment = DiscussionComment(self, body, author, age, parent)
        (parent.replies if parent else self.comments).append(comment)
        self.updated_at = max(self.updated_at, comment.created_at)
        self.emit("created", author, comment=comment)
        return comment

    @atomic
    def delete(self, by="maintainer"):
        self.deleted = True
        self.emit("deleted", by)

    def emit(self, action, sender, comment=None, changes=None):
        """Of the discussion and the comment, the payload has only the keys that name them."""
        json = self.github.json
        parts = {"discussion": {"id": self.id, "node_id": f"N_{self.id}", "number": self.number}}
        if comment:
            parts["comment"] = {"id": comment.id, "body": comment.body, "user": json.user(comment.author)}
            parts["changes"] = changes
        self.github.deliver("discussion_comment" if comment else "discussion", action, self.repository, sender, parts)
