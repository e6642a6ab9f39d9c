"""The GraphQL endpoint. Queries are validated and executed against GitHub's published schema."""

import base64
import json
import time
from datetime import datetime
from functools import cache, partial

from graphql import GraphQLError, build_client_schema, execute_sync, parse, validate

from tests.support.standin import git
from tests.support.standin.description import GRAPHQL_SCHEMA
from tests.support.standin.discussions import Discussion, DiscussionComment
from tests.support.standin.objects import EPOCH, stamp
from tests.support.standin.routes import Refused
from tests.support.standin.state import Comment

_CONTENTS = {"+1": "THUMBS_UP", "-1": "THUMBS_DOWN"} | {
    name: name.upper() for name in ("laugh", "confused", "heart", "hooray", "eyes", "rocket")
}
_ASSOCIATIONS = {"admin": "OWNER", "maintain": "MEMBER", "write": "MEMBER", "triage": "COLLABORATOR"}


@cache
def schema():
    introspection = json.loads(GRAPHQL_SCHEMA.read_bytes())
    return build_client_schema(introspection.get("data", introspection), assume_valid=True)


@cache
def _prepared(query):
    document = parse(query)
    return document, validate(schema(), document)


class GraphQL:
    """Without the schema's package it answers 404, as a server that has no GraphQL does."""

    def __init__(self, github):
        self.github = github
        self.enabled = GRAPHQL_SCHEMA.exists()
        # Kept apart from the REST requests. `operations` has the name of each query that ran.
        self.requests, self.operations = [], []
        # How many more queries the rate limit allows, and for how long it then lasts. None is no limit.
        self.remaining, self.reset_seconds = None, 3600
        # The most threads, or further comments, that a query may ask for without running out of time.
        self.heaviest_page = 100
        # How many threads of a reply come whole. The rest lack their pull requests, with an error each.
        self.resource_limit = 100
        # Threads whose body fails to load.
        self.broken = []
        # What each query is said to cost.
        self.cost = 1
        # An older Enterprise Server has no pinned comments.
        self.has_pins = True
        # How many files were asked for, and where their texts are cut.
        self.blobs_sent, self.longest_text = 0, 512_000

    def answer(self, call):
        """The status and the JSON."""
        if not self.enabled:
            raise Refused(404, "Not Found")
        if not call.login:
            raise Refused(401, "Requires authentication")
        if self.remaining == 0:
            reset = str(round(time.time() + self.reset_seconds))
            call.headers |= {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
            return 200, {"errors": [{"type": "RATE_LIMIT", "message": "API rate limit already exceeded."}]}
        self.remaining = self.remaining and self.remaining - 1
        variables = call.body.get("variables") or {}
        if variables.get("first", len(variables.get("ids", ()))) > self.heaviest_page:
            raise Refused(502, "We couldn't respond to your request in time.")
        document, problems = _prepared(call.body["query"])
        if not self.has_pins and "pinnedIssueComment" in call.body["query"]:
            problems = [GraphQLError("Field 'pinnedIssueComment' doesn't exist on type 'Issue'")]
        if problems:
            return 200, {
                "errors": [
                    {"message": problem.message, "extensions": {"code": "undefinedField"}} for problem in problems
                ]
            }
        self.operations.append(document.definitions[0].name.value)
        result = execute_sync(schema(), document, _Graph(self, call).root(), variable_values=variables)
        errors = [{"message": error.message, "path": error.path, **error.extensions} for error in result.errors or ()]
        return 200, {"data": result.data} | ({"errors": errors} if errors else {})


def _refusal(kind, message):
    return GraphQLError(message, extensions={"type": kind})


def _connection(things, render, *, key=None, descending=False, first=None, after=None):
    """A page. As on GitHub, a cursor holds the last item's sort key, so it outlives changes to the list."""
    if first is None or not 1 <= first <= 100:
        raise _refusal("MISSING_PAGINATION_BOUNDARIES", "`first` must be between 1 and 100.")
    keyed = [([key(thing), thing.id] if key else [position], thing) for position, thing in enumerate(things)]
    keyed.sort(key=lambda pair: pair[0], reverse=descending)
    if after is not None:
        try:
            last = json.loads(base64.b64decode(after))
        except ValueError:
            raise _refusal("INVALID_CURSOR_ARGUMENTS", "It does not appear to be a valid cursor.") from None
        keyed = [pair for pair in keyed if (pair[0] < last if descending else pair[0] > last)]
    page = keyed[:first]
    cursor = base64.b64encode(json.dumps(page[-1][0]).encode()).decode() if page else None
    return {
        "totalCount": len(things),
        "pageInfo": {"hasNextPage": len(keyed) > first, "endCursor": cursor},
        "nodes": [render(thing) for _, thing in page],
    }


def _listing(things, render):
    return lambda _info, first=None, after=None, **_: _connection(things, render, first=first, after=after)


def _actor(login):
    if login is None:
        return None
    return {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def _association(repository, login):
    if login in repository.private_members:
        return "CONTRIBUTOR"
    return _ASSOCIATIONS.get(repository.roles.get(login), "NONE")


def _reaction(reaction):
    login, content = reaction
    return {"content": _CONTENTS[content], "createdAt": EPOCH, "user": None if "[bot]" in login else {"login": login}}


class _Graph:
    """The stand-in's state as one caller may see it. A callable stands for a field that takes arguments."""

    def __init__(self, endpoint, call):
        self.endpoint, self.github, self.call = endpoint, endpoint.github, call
        self.threads_sent = 0

    def root(self):
        return {
            "repository": self._named,
            "node": lambda _info, id: self._node(id),
            "nodes": self._nodes,
            "rateLimit": {"cost": self.endpoint.cost},
        }

    def _sees(self, repository):
        if repository is None or repository.id not in self.github.by_id:
            return False
        return not repository.private or self.call.installation in (None, repository.installation)

    def _named(self, _info, owner, name, **_):
        repository = self.github.repositories.get(f"{owner}/{name}".lower())
        if not self._sees(repository):
            raise _refusal("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return self._repository(repository)

    def _nodes(self, _info, ids):
        if len(ids) > 100:
            raise _refusal("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.")
        return [self._node(node_id) for node_id in ids]

    def _node(self, node_id):
        """An error that is returned, not raised, makes only its own item null."""
        thing = self.github.nodes.get(int(node_id.removeprefix("N_")))
        thread = thing.issue if isinstance(thing, Comment) else thing
        if thread is None or thread.deleted or not self._sees(thread.repository):
            return _refusal("NOT_FOUND", f"Could not resolve to a node with the global id of '{node_id}'.")
        return self._thread(thing) if thing is thread else self._comment(thing)

    def _repository(self, repository):
        return {
            "databaseId": repository.id,
            "nameWithOwner": repository.name,
            "visibility": "PRIVATE" if repository.private else "PUBLIC",
            "hasDiscussionsEnabled": repository.has_discussions,
            "issues": partial(self._issues, repository),
            "discussions": partial(self._discussions, repository),
            "issue": partial(self._numbered, repository, repository.issues),
            "discussion": partial(self._numbered, repository, repository.discussions),
            "url": f"https://github.com/{repository.name}",
            "defaultBranchRef": partial(self._branch, repository),
            "object": partial(self._blob, repository),
        }

    def _branch(self, repository, _info):
        if not repository.files:
            return None
        commit = {"oid": git.commit_of(repository.files), "tree": {"oid": git.objects(repository.files)[""].sha}}
        return {"target": commit | {"__typename": "Commit", "repository": self._repository(repository)}}

    def _blob(self, repository, _info, oid):
        content = next(item.content for item in git.objects(repository.files).values() if item.sha == oid)
        self.endpoint.blobs_sent += 1
        text = None if b"\0" in content else content[: self.endpoint.longest_text].decode(errors="replace")
        return {"__typename": "Blob", "text": text, "isTruncated": len(content) > self.endpoint.longest_text}

    def _numbered(self, repository, threads, _info, number):
        thread = threads.get(number)
        if not thread or thread.deleted or thread.repository is not repository or getattr(thread, "pull_request", None):
            raise _refusal("NOT_FOUND", f"Could not resolve to a thread with the number of {number}.")
        return self._thread(thread)

    def _issues(self, repository, _info, filterBy=None, **arguments):
        issues = [issue for issue in repository.issues.values() if issue.repository is repository]
        issues = [issue for issue in issues if not issue.pull_request]
        if since := (filterBy or {}).get("since"):
            start = datetime.fromisoformat(since)
            # For exactly the epoch, GitHub lists nothing.
            issues = [issue for issue in issues if issue.updated_at >= start and start.timestamp()]
        return self._threads(issues, **arguments)

    def _discussions(self, repository, _info, **arguments):
        if repository.private and "discussions" not in self.github.permissions:
            raise _refusal("FORBIDDEN", "Resource not accessible by integration")
        return self._threads(repository.discussions.values(), **arguments)

    def _threads(self, threads, orderBy, first=None, after=None, **_):
        field = orderBy["field"].lower()
        return _connection(
            [thread for thread in threads if not thread.deleted],
            self._thread,
            key=lambda thread: getattr(thread, field).timestamp(),
            descending=orderBy["direction"] == "DESC",
            first=first,
            after=after,
        )

    def _post(self, post, url):
        return {
            "id": f"N_{post.id}",
            "url": url,
            "body": post.body or "",
            "author": _actor(post.author),
            "authorAssociation": _association(getattr(post, "issue", post).repository, post.author),
            "createdAt": stamp(post.created_at),
            "updatedAt": stamp(post.updated_at),
        }

    def _url(self, thread):
        section = "discussions" if isinstance(thread, Discussion) else "issues"
        return f"https://github.com/{thread.repository.name}/{section}/{thread.number}"

    def _thread(self, thread):
        def pull_request(linked):
            return {"url": f"https://github.com/{thread.repository.name}/pull/{linked[0]}", "merged": linked[1]}

        fields = self._post(thread, self._url(thread)) | {
            "__typename": type(thread).__name__,
            "number": thread.number,
            "title": thread.title,
            "closed": thread.state == "closed",
            "closedAt": thread.closed_at and stamp(thread.closed_at),
            "repository": self._repository(thread.repository),
            "answerChosenAt": stamp(thread.answered_at) if getattr(thread, "answer", None) else None,
            "comments": _listing(thread.comments, self._comment),
            "closedByPullRequestsReferences": _listing(getattr(thread, "linked_pull_requests", ()), pull_request),
        }
        if pinned := getattr(thread, "pinned", None):
            fields["pinnedIssueComment"] = {"pinnedAt": stamp(thread.pinned_at), "issueComment": self._comment(pinned)}
        self.threads_sent += 1
        if self.threads_sent > self.endpoint.resource_limit:
            fields["closedByPullRequestsReferences"] = _refusal("RESOURCE_LIMITS_EXCEEDED", "Resource limits exceeded.")
        if thread in self.endpoint.broken:
            fields["body"] = GraphQLError("Something went wrong while executing your query.")
        return fields

    def _comment(self, comment):
        thread, in_discussion = comment.issue, isinstance(comment, DiscussionComment)
        anchor = "discussioncomment" if in_discussion else "issuecomment"
        fields = self._post(comment, f"{self._url(thread)}#{anchor}-{comment.id}") | {
            "__typename": "DiscussionComment" if in_discussion else "IssueComment",
            "fullDatabaseId": str(comment.id),
            "lastEditedAt": stamp(comment.updated_at) if comment.updated_at != comment.created_at else None,
            "isMinimized": comment.hidden is not None,
            "reactions": _listing(comment.reactions, _reaction),
        }
        if in_discussion:
            fields["isAnswer"] = thread.answer is comment
            fields["deletedAt"] = comment.deleted_at and stamp(comment.deleted_at)
            fields["replies"] = _listing(comment.replies, self._comment)
        return fields
