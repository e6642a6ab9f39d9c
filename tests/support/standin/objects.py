"""The stand-in's state as GitHub's JSON, with every key that the published schemas require."""

import base64
import hashlib
import zlib
from urllib.parse import quote

EPOCH = "2020-01-01T00:00:00Z"
REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket")
ROLES = ("read", "triage", "write", "maintain", "admin")
_USER_LINKS = "avatar events followers following gists html organizations received_events repos starred subscriptions"
_REPOSITORY_LINKS = """archive assignees blobs branches collaborators comments commits compare contents contributors
    deployments downloads events forks git_commits git_refs git_tags hooks html issue_comment issue_events issues keys
    labels languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags
    teams trees clone git ssh svn"""
_COUNTS = "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count"
_TIMES = {"created_at": EPOCH, "updated_at": EPOCH}


def stamp(time):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def _links(url, names):
    return {"url": url} | {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _ids(number):
    return {"id": number, "node_id": f"N_{number}"}


def _rights(role):
    names = ("pull", "triage", "push", "maintain", "admin")
    return {name: ROLES.index(role) >= rank for rank, name in enumerate(names)}


class Json:
    def __init__(self, github):
        self.github = github

    def _repository_url(self, repository):
        return f"{self.github.url}/repos/{repository.name}"

    def error(self, message):
        return {"message": message, "documentation_url": "https://docs.github.com/rest"}

    def user(self, login):
        if login is None:
            return None
        kind = "Bot" if login.endswith("[bot]") else "User"
        links = _links(f"{self.github.url}/users/{quote(login)}", _USER_LINKS)
        return (
            _ids(zlib.crc32(login.encode()))
            | links
            | {"login": login, "type": kind, "gravatar_id": "", "site_admin": False}
        )

    def profile(self, login):
        blank = dict.fromkeys(("bio", "blog", "company", "email", "hireable", "location", "name"))
        counts = dict.fromkeys(("followers", "following", "public_gists", "public_repos"), 0)
        return self.user(login) | blank | counts | _TIMES

    def permission(self, repository, login):
        role = repository.roles.get(login, "read")
        legacy = {"triage": "read", "maintain": "write"}.get(role, role)
        user = self.user(login) | {"role_name": role, "permissions": _rights(role)}
        return {"permission": legacy, "role_name": role, "user": user}

    def repository(self, repository, login=None):
        owner, name = repository.name.split("/")
        seen_by = (
            {"permissions": _rights(repository.roles.get(login, "read"))} if login == self.github.TOKEN_LOGIN else {}
        )
        return {
            **_ids(repository.id),
            **_links(self._repository_url(repository), _REPOSITORY_LINKS),
            **dict.fromkeys([*_COUNTS.split(), "subscribers_count"], 0),
            **dict.fromkeys(("description", "homepage", "language", "mirror_url", "license")),
            **dict.fromkeys(("fork", "disabled", "has_downloads", "has_projects", "has_wiki", "has_pages"), False),
            **_TIMES,
            **seen_by,
            "name": name,
            "full_name": repository.name,
            "owner": self.user(owner),
            "private": repository.private,
            "visibility": "private" if repository.private else "public",
            "topics": [],
            "archived": repository.archived,
            "has_issues": True,
            "has_discussions": repository.has_discussions,
            "default_branch": "develop",
            "pushed_at": EPOCH,
        }

    def label(self, repository, label):
        url = f"{self._repository_url(repository)}/labels/{quote(label.name, safe='')}"
        rest = {"url": url, "default": False, "archived_at": EPOCH if label.archived else None, "archived_by": None}
        return _ids(label.id) | {"name": label.name, "color": label.color, "description": label.description} | rest

    def labels(self, issue):
        return [self.label(issue.repository, issue.repository.labels[name.lower()]) for name in issue.labels]

    def _written(self, thing, repository, url, reactions):
        is_shown_as_team = thing.author in repository.roles.keys() - repository.private_members
        counts = {content: sum(content == given for _, given in reactions) for content in REACTIONS}
        return _ids(thing.id) | {
            "url": url,
            "html_url": url,
            "user": self.user(thing.author),
            "body": thing.body,
            "created_at": stamp(thing.created_at),
            "updated_at": stamp(thing.updated_at),
            "author_association": "COLLABORATOR" if is_shown_as_team else "NONE",
            "performed_via_github_app": None,
            "reactions": {"url": f"{url}/reactions", "total_count": len(reactions), **counts},
        }

    def issue(self, issue):
        home = self._repository_url(issue.repository)
        url = f"{home}/issues/{issue.number}"
        pull_request = {"pull_request": _links(url, "diff html patch")} if issue.pull_request else {}
        return {
            **self._written(issue, issue.repository, url, ()),
            **_links(url, "labels comments events"),
            **dict.fromkeys(("assignee", "milestone", "active_lock_reason")),
            **pull_request,
            **({"pinned_comment": self.comment(issue.pinned)} if issue.pinned else {}),
            "repository_url": home,
            "number": issue.number,
            "title": issue.title,
            "state": issue.state,
            "locked": issue.locked,
            "labels": self.labels(issue),
            "comments": len(issue.comments),
            "assignees": [],
            "closed_at": stamp(issue.updated_at) if issue.state == "closed" else None,
        }

    def origin(self, issue):
        """The `changes` of an issue that arrives from another repository."""
        repository = self.repository(issue.repository)
        return {"old_issue": self.issue(issue), "old_repository": repository}

    def comment(self, comment):
        issues = f"{self._repository_url(comment.issue.repository)}/issues"
        written = self._written(comment, comment.issue.repository, f"{issues}/comments/{comment.id}", comment.reactions)
        minimized = {"minimized": {"reason": comment.hidden}} if comment.hidden else {}
        if comment.issue.pinned is comment:
            written["pin"] = {"pinned_at": stamp(comment.issue.pinned_at), "pinned_by": self.user("maintainer")}
        return written | minimized | {"issue_url": f"{issues}/{comment.issue.number}"}

    def reaction(self, reaction):
        login, content = reaction
        return _ids(1) | {"user": self.user(login), "content": content, "created_at": EPOCH}

    def event(self, event):
        return _ids(event.id) | {
            **dict.fromkeys(("commit_id", "commit_url", "performed_via_github_app")),
            "url": f"{self.github.url}/events/{event.id}",
            "actor": self.user(event.actor),
            "event": event.event,
            "label": {"name": event.label.name, "color": event.label.color},
            "created_at": stamp(event.at),
        }

    def file(self, path, content):
        url = f"{self.github.url}/files/{path}"
        return _links(url, "git html download") | {
            "_links": {"self": url, "git": url, "html": url},
            "type": "file",
            "name": path.rpartition("/")[2],
            "path": path,
            "sha": hashlib.sha1(content).hexdigest(),
            "size": len(content),
            "encoding": "base64",
            "content": base64.encodebytes(content).decode(),
        }

    def folder(self, path, files):
        """The items directly in it, which have no content. A subfolder's hash covers all that is in it."""
        items = {}
        for name in sorted(name for name in files if name.startswith(f"{path}/")):
            child = f"{path}/{name.removeprefix(f'{path}/').partition('/')[0]}"
            item = self.file(child, files[name])
            if child != name:
                inside = sorted(pair for pair in files.items() if pair[0].startswith(f"{child}/"))
                item = self.file(child, repr(inside).encode()) | {"type": "dir", "size": 0, "download_url": None}
            items[child] = {key: value for key, value in item.items() if key not in ("content", "encoding")}
        return list(items.values())

    def hook(self, repository):
        return _links(f"{self._repository_url(repository)}/hooks/1", "ping test") | {
            **_TIMES,
            "id": 1,
            "type": "Repository",
            "name": "web",
            "active": True,
            "events": repository.hook_events,
            "config": {"url": f"{self.github.url}/webhook", "content_type": "json"},
            "last_response": {"code": None, "status": "unused", "message": None},
        }

    def _grants(self):
        return _TIMES | {"permissions": self.github.permissions, "events": self.github.events}

    def app(self):
        slug = self.github.APP_SLUG
        return {
            **_ids(self.github.APP_ID),
            **_links(f"{self.github.url}/apps/{slug}", "external html"),
            **self._grants(),
            "slug": slug,
            "name": slug,
            "description": None,
            "owner": self.user("maintainer"),
        }

    def installation(self, number):
        return {
            **_links(f"{self.github.url}/app/installations/{number}", "access_tokens html repositories"),
            **dict.fromkeys(("single_file_name", "suspended_by", "suspended_at")),
            **self._grants(),
            "id": number,
            "app_id": self.github.APP_ID,
            "app_slug": self.github.APP_SLUG,
            "target_id": number,
            "target_type": "Organization",
            "repository_selection": "selected",
            # The description asks for the keys of a user and of an enterprise at once.
            "account": self.user("maintainer") | _TIMES | {"name": "maintainer", "slug": "maintainer"},
        }
