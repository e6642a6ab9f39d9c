"""A repository's past issues, for a replay. Only reads."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from bot.github import models
from bot.github.client import Api, GitHub
from bot.github.errors import GitHubError, Permanent, RetryLater, Transient, Unauthorized
from bot.github.refs import REPOSITORY_NAME
from bot.github.settings import Settings
from bot.patterns import contains

_PAUSES = (0.5, 1, 2)
_LONGEST_WAIT = 10
# For comments, of the 60 requests an hour that GitHub allows without credentials, and the 5,000 with them.
_ANONYMOUS_REQUESTS = 40
_SIGNED_IN_REQUESTS = 1000

Value = TypeVar("Value")


def read_history(settings: Settings, repository: str, limit: int | None) -> Iterator[dict[str, Any]]:
    """REST issue objects, newest first, open and closed, without pull requests. Errors are worded for users."""
    if not contains(REPOSITORY_NAME, repository):
        raise Permanent(f"{repository!r} is not OWNER/REPO")
    github = GitHub(settings)
    try:
        yield from islice(_issues(github, repository), limit)
    except Unauthorized:
        raise Permanent("GitHub refused the credentials: renew or unset GITHUB_TOKEN, or the App's key", 401) from None
    except RetryLater as error:
        advice = "" if settings.github_token or github.is_app else ", or set GITHUB_TOKEN for a higher limit"
        reason = f"GitHub's rate limit is spent: try again in {error.seconds / 60:.0f} min{advice}"
        raise RetryLater(reason, error.seconds) from None
    except Permanent as error:
        if error.status != 404:
            raise
        raise Permanent(
            f"{repository} was not found; a private one needs a GITHUB_TOKEN that can read it", 404
        ) from None
    finally:
        github.close()


class CommentListing:
    """Reads single issues' comments. A replay does without them, so it stops at the first refusal."""

    def __init__(self, settings: Settings, repository: str) -> None:
        self._github, self._repository = GitHub(settings), repository
        is_signed_in = settings.github_token or self._github.is_app
        self._requests_left = _SIGNED_IN_REQUESTS if is_signed_in else _ANONYMOUS_REQUESTS

    def read(self, number: int) -> list[dict[str, Any]] | None:
        """The first 100 as REST objects, or None if they cannot be read."""
        if not self._requests_left:
            return None
        self._requests_left -= 1
        try:
            path = f"/repos/{self._repository}/issues/{number}/comments"
            return self._api.get(path, per_page=100).read(models.OBJECTS)
        except GitHubError:
            self._requests_left = 0
            return None

    def close(self) -> None:
        self._github.close()

    @cached_property
    def _api(self) -> Api:
        return _api_for(self._github, self._repository)


def _api_for(github: GitHub, repository: str) -> Api:
    if github.is_app:
        return _with_retries(github.api, _with_retries(github.repository, repository))
    return github.root


def _issues(github: GitHub, repository: str) -> Iterator[dict[str, Any]]:
    api = _api_for(github, repository)
    url: str | None = f"/repos/{repository}/issues?state=all&sort=created&direction=desc&per_page=100"
    previous: set[object] = set()
    while url:
        response = _with_retries(api.get, url)
        page = response.read(models.OBJECTS)
        # An issue opened meanwhile pushes the last of one page onto the next.
        yield from (issue for issue in page if not issue.get("pull_request") and issue.get("number") not in previous)
        url, previous = response.next_page, {issue.get("number") for issue in page}


def _with_retries(call: Callable[[Any], Value], argument: object) -> Value:
    for pause in _PAUSES:
        try:
            return call(argument)
        except Unauthorized:
            raise
        except Transient:
            time.sleep(pause)
        except RetryLater as error:
            if error.seconds > _LONGEST_WAIT:
                raise
            time.sleep(error.seconds)
    return call(argument)
