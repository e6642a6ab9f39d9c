"""The REST endpoints, under the path templates of GitHub's API description."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import unquote, urlencode

from tests.support.standin import git
from tests.support.standin.objects import REACTIONS, stamp
from tests.support.standin.state import now

ROUTES = []
REPO = "/repos/{owner}/{repo}"
ISSUE = REPO + "/issues/{issue_number}"
COMMENT = REPO + "/issues/comments/{comment_id}"


class Refused(Exception):
    def __init__(self, status, message, headers=None):
        self.status, self.message, self.headers = status, message, headers or {}


def route(method, template):
    def group(match):
        name = match[1]
        return f"(?P<{name}>{'.+' if name == 'path' else '[0-9]+' if name.endswith(('_id', '_number')) else '[^/]+'})"

    def register(handler):
        ROUTES.append((method, template, re.compile(re.sub(r"\{(\w+)\}", group, template)), handler))
        return handler

    return register


def found(thing):
    if thing is None:
        raise Refused(404, "Not Found")
    return thing


@dataclass
class Call:
    """One request. `login` is None for no one, and for the App itself, which has `is_app`."""

    github: object
    method: str
    path: str
    query: dict
    body: object
    login: str | None = None
    is_app: bool = False
    installation: int | None = None
    template: str = ""
    parts: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    repository: object = None

    def answer(self):
        by_id = re.fullmatch(r"/repositories/(\d+)(.*)", self.path)
        path = f"/repos/{found(self.github.by_id.get(int(by_id[1]))).name}{by_id[2]}" if by_id else self.path
        for method, template, pattern, handler in ROUTES:
            if method == self.method and (match := pattern.fullmatch(path)):
                self.template = template
                self.parts = {key: unquote(value) for key, value in match.groupdict().items()}
                if bool(re.search(r"^/app(/|$)|/installation$", template)) != self.is_app:
                    raise Refused(401, "Bad credentials")
                if "repo" in self.parts:
                    self._enter(path[match.end("repo") :])
                return handler(self, self.github.json)
        raise Refused(404, "Not Found")

    def _enter(self, rest):
        name = f"{self.parts['owner']}/{self.parts['repo']}".lower()
        repository = self.repository = found(self.github.repositories.get(name))
        is_hidden = repository.private and not self.login and not self.is_app
        if is_hidden or self.installation not in (None, repository.installation):
            raise Refused(404, "Not Found")
        if name != repository.name.lower():
            self._redirect(f"/repositories/{repository.id}{rest}")
        if self.method != "GET" and not self.login:
            raise Refused(401, "Requires authentication")
        if self.method != "GET" and self.github.permissions.get("issues") != "write":
            raise Refused(
                403, "Resource not accessible by integration", {"X-Accepted-GitHub-Permissions": "issues=write"}
            )

    def _redirect(self, path):
        location = self.github.url + path + (f"?{urlencode(self.query)}" if self.query else "")
        raise Refused(301 if self.method == "GET" else 307, "Moved Permanently", {"Location": location})

    @property
    def issue(self):
        issue = found(self.repository.issues.get(int(self.parts["issue_number"])))
        if issue.deleted:
            raise Refused(410, "This issue was deleted")
        if issue.repository is not self.repository:
            rest = self.template.removeprefix(ISSUE).format(**self.parts)
            self._redirect(f"/repos/{issue.repository.name}/issues/{issue.number}{rest}")
        return issue

    @property
    def comment(self):
        return found(self.repository.comments.get(int(self.parts["comment_id"])))

    def text(self):
        if not 0 < len(self.body["body"]) <= 65536:
            raise Refused(422, "Validation Failed")
        return self.body["body"]

    def recent(self, things):
        since = "since" in self.query and datetime.fromisoformat(self.query["since"])
        return [thing for thing in things if not since or thing.updated_at >= since]

    def page(self, things, render):
        size, number = (
            min(int(self.query.get("per_page", 30)), self.github.largest_page),
            int(self.query.get("page", 1)),
        )
        if len(things) > size * number:
            query = urlencode(self.query | {"page": number + 1})
            self.headers["Link"] = f'<{self.github.url}{self.path}?{query}>; rel="next"'
        return [render(thing) for thing in things[size * (number - 1) : size * number]]


@route("GET", "/user")
def user(call, json):
    if call.login != call.github.TOKEN_LOGIN:
        raise Refused(403 if call.login else 401, "Resource not accessible by integration")
    return 200, json.profile(call.login)


@route("GET", "/rate_limit")
def rate_limit(call, json):
    unspent = {"limit": 5000, "remaining": 5000, "used": 0, "reset": int(now().timestamp()) + 3600}
    return 200, {"rate": unspent, "resources": {"core": unspent, "search": unspent}}


@route("GET", "/app")
def app(call, json):
    return 200, json.app()


@route("GET", "/app/installations")
def installations(call, json):
    return 200, call.page(call.github.installations, json.installation)


@route("POST", "/app/installations/{installation_id}/access_tokens")
def access_token(call, json):
    number = int(call.parts["installation_id"])
    if number not in call.github.installations:
        raise Refused(404, "Not Found")
    token = f"ghs_standin_{next(call.github.ids)}"
    call.github.tokens[token] = number
    return 201, {"token": token, "expires_at": stamp(now() + timedelta(seconds=call.github.token_seconds))}


@route("GET", "/installation/repositories")
def installed(call, json):
    own = [each for each in call.github.by_id.values() if each.installation == found(call.installation)]
    return 200, {"total_count": len(own), "repositories": call.page(own, json.repository)}


@route("GET", REPO)
def repository(call, json):
    return 200, json.repository(call.repository, call.login)


@route("GET", REPO + "/installation")
def installation(call, json):
    return 200, json.installation(found(call.repository.installation))


@route("GET", REPO + "/hooks")
def hooks(call, json):
    if call.repository.roles.get(call.login) != "admin":
        raise Refused(404, "Not Found")
    return 200, [json.hook(call.repository)]


@route("GET", REPO + "/contents/{path}")
def contents(call, json):
    if "contents" not in call.github.permissions:
        raise Refused(403, "Resource not accessible by integration")
    path = call.parts["path"]
    files = {name: text.encode() if isinstance(text, str) else text for name, text in call.repository.files.items()}
    if path in files:
        return 200, json.file(path, files[path])
    return 200, found(json.folder(path, files) or None)


@route("GET", REPO + "/git/trees/{tree_sha}")
def tree(call, json):
    if "contents" not in call.github.permissions:
        raise Refused(403, "Resource not accessible by integration")
    sha, recursive = call.parts["tree_sha"], "recursive" in call.query
    entries = found(git.listing(call.repository.files, sha, recursive))
    shown = entries[: call.repository.longest_tree] if recursive else entries
    return 200, {"sha": sha, "tree": shown, "truncated": shown != entries}


@route("GET", REPO + "/collaborators/{username}/permission")
def permission(call, json):
    if call.login == call.github.TOKEN_LOGIN and call.repository.roles.get(call.login, "read") in ("read", "triage"):
        raise Refused(403, "Must have push access to view collaborator permission.")
    return 200, json.permission(call.repository, call.parts["username"])


@route("GET", REPO + "/labels/{name}")
def label(call, json):
    return 200, json.label(call.repository, found(call.repository.labels.get(call.parts["name"].lower())))


@route("POST", REPO + "/labels")
def create_label(call, json):
    name = call.body["name"]
    if name.lower() in call.repository.labels or len(name) > 50 or len(call.body.get("description", "")) > 100:
        raise Refused(422, "Validation Failed")
    return 201, json.label(call.repository, call.repository.create_label(**call.body))


@route("GET", REPO + "/issues")
def issues(call, json):
    states = ("open", "closed") if call.query.get("state") == "all" else (call.query.get("state", "open"),)
    here = (it for it in call.repository.issues.values() if it.repository is call.repository and not it.deleted)
    chosen = call.recent(issue for issue in here if issue.state in states)
    key = f"{call.query.get('sort', 'created')}_at"
    chosen.sort(key=lambda issue: (getattr(issue, key), issue.number), reverse=call.query.get("direction") != "asc")
    return 200, call.page(chosen, json.issue)


@route("GET", REPO + "/issues/comments")
def all_comments(call, json):
    here = (it for it in call.repository.comments.values() if it.issue.repository is call.repository)
    chosen = call.recent(comment for comment in here if not comment.issue.deleted)
    if "sort" in call.query:  # Without it, the direction is ignored.
        key = f"{call.query['sort']}_at"
        chosen.sort(
            key=lambda comment: (getattr(comment, key), comment.id), reverse=call.query.get("direction") != "asc"
        )
    return 200, call.page(chosen, json.comment)


@route("GET", ISSUE)
def issue(call, json):
    return 200, json.issue(call.issue)


@route("GET", ISSUE + "/events")
def events(call, json):
    return 200, call.page(call.issue.events, json.event)


@route("GET", ISSUE + "/comments")
def comments(call, json):
    return 200, call.page(call.recent(call.issue.comments), json.comment)


@route("POST", ISSUE + "/comments")
def create_comment(call, json):
    if call.issue.locked:
        raise Refused(403, "Unable to create comment because issue is locked.")
    return 201, json.comment(call.issue.comment(call.text(), call.login))


@route("PATCH", COMMENT)
def edit_comment(call, json):
    call.comment.edit(call.text(), call.login)
    return 200, json.comment(call.comment)


@route("DELETE", COMMENT)
def delete_comment(call, json):
    call.comment.delete(call.login)
    return 204, None


@route("GET", COMMENT + "/reactions")
def reactions(call, json):
    chosen = [each for each in call.comment.reactions if call.query.get("content") in (None, each[1])]
    return 200, call.page(chosen, json.reaction)


@route("POST", COMMENT + "/reactions")
def react(call, json):
    reaction = call.login, call.body["content"]
    if reaction[1] not in REACTIONS:
        raise Refused(422, "Validation Failed")
    status = 200 if reaction in call.comment.reactions else 201
    call.comment.react(reaction[1], call.login)
    return status, json.reaction(reaction)


@route("POST", ISSUE + "/labels")
def add_labels(call, json):
    names = call.body if isinstance(call.body, list) else call.body["labels"]
    if any(label.archived for label in map(call.repository.labels.get, map(str.lower, names)) if label):
        raise Refused(422, "Validation Failed")
    for name in names:
        call.issue.label(name, call.login)
    return 200, json.labels(call.issue)


@route("DELETE", ISSUE + "/labels/{name}")
def remove_label(call, json):
    if call.parts["name"].lower() not in map(str.lower, call.issue.labels):
        raise Refused(404, "Label does not exist")
    call.issue.unlabel(call.parts["name"], call.login)
    return 200, json.labels(call.issue)
