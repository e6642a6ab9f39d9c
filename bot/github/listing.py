"""A repository's past issues, for a replay. Only reads."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from bot.github import models
from bot.github.client import GitHub
from bot.github.errors import Permanent, RetryLater, Transient
from bot.github.refs import REPOSITORY_NAME
from bot.github.settings import Settings
from bot.github.transport import Unauthorized
from bot.patterns import contains

_PAUSES = (0.5, 1, 2)
_LONGEST_WAIT = 10

Value = TypeVar("Value")


def read_history(settings: Settings, repository: str, limit: int | None) -> Iterator[dict[str, Any]]:
    """REST issue objects, newest first, open and closed, without pull requests. A Fault's text is for the user."""
    if not contains(REPOSITORY_NAME, repository):
        raise Permanent(f"{repository!r} is not OWNER/REPO")
    github = GitHub(settings)
    try:
        yield from islice(_issues(github, repository), limit)
    except Unauthorized:
        raise Permanent("GitHub refused the credentials: renew or unset GITHUB_TOKEN, or the App's key", 401) from None
    except RetryLater as fault:
        advice = "" if settings.github_token or github.is_app else ", or set GITHUB_TOKEN for a higher limit"
        reason = f"GitHub's rate limit is spent: try again in {fault.seconds / 60:.0f} min{advice}"
        raise RetryLater(reason, fault.seconds) from None
    except Permanent as fault:
        if fault.status != 404:
            raise
        raise Permanent(
            f"{repository} was not found; a private one needs a GITHUB_TOKEN that can read it", 404
        ) from None
    finally:
        github.close()


def _issues(github: GitHub, repository: str) -> Iterator[dict[str, Any]]:
    api = _patiently(github.api, _patiently(github.repository, repository)) if github.is_app else github.root
    url: str | None = f"/repos/{repository}/issues?state=all&sort=created&direction=desc&per_page=100"
    previous: set[object] = set()
    while url:
        reply = _patiently(api.get, url)
        page = reply.read(models.OBJECTS)
        # An issue opened meanwhile pushes the last of one page onto the next.
        yield from (it for it in page if not it.get("pull_request") and it.get("number") not in previous)
        url, previous = reply.next_page, {issue.get("number") for issue in page}


def _patiently(call: Callable[[Any], Value], argument: object) -> Value:
    for pause in _PAUSES:
        try:
            return call(argument)
        except Unauthorized:
            raise
        except Transient:
            time.sleep(pause)
        except RetryLater as fault:
            if fault.seconds > _LONGEST_WAIT:
                raise
            time.sleep(fault.seconds)
    return call(argument)
