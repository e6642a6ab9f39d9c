"""A response from GitHub, and what a failed one means for its caller."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError
from requests.utils import parse_header_links

from bot.github.errors import Permanent, Transient, Unauthorized
from bot.validation import first_problem

# No limit of GitHub's lasts over an hour, whatever our clock makes of its reset time.
_LONGEST_LIMIT = 3660
_LIMIT_PHRASES = ("rate limit", "rate_limit", "abuse", "submitted too quickly")

Model = TypeVar("Model")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Response:
    """A status, headers with lower-case names, and the JSON. `request` is the method and path, for messages."""

    request: str
    status: int
    headers: Mapping[str, str]
    data: Any

    def read(self, model: type[Model]) -> Model:
        """The JSON as a model."""
        try:
            return cast(Model, _adapter(model).validate_python(self.data))
        except ValidationError as error:
            problem = first_problem(error)
            raise Transient(f"{self.request}: the reply is not what GitHub documents: {problem}") from None

    @property
    def next_page(self) -> str | None:
        links = parse_header_links(self.headers.get("link", ""))
        return next((link["url"] for link in links if link.get("rel") == "next"), None)

    @property
    def quota_spent(self) -> bool:
        """Whether the hourly limit of this request's resource is used up."""
        return self.headers.get("x-ratelimit-remaining") == "0"

    @property
    def is_rate_limit(self) -> bool:
        """Whether the request was refused for coming too soon, under any of the statuses that GitHub uses for it."""
        names_a_time = "retry-after" in self.headers
        match self.status:
            case 429:
                return True
            case 403:
                return self.quota_spent or names_a_time or self._speaks_of_a_limit()
            case 422:
                return self._speaks_of_a_limit()
            case 200:  # GraphQL's way.
                return bool(self._errors()) and self._speaks_of_a_limit()
        return self.status >= 500 and names_a_time

    @property
    def seconds_to_wait(self) -> float | None:
        """How long a rate limit lasts, if GitHub says."""
        try:
            if "retry-after" in self.headers:
                seconds = float(self.headers["retry-after"])
            elif self.quota_spent:
                seconds = float(self.headers["x-ratelimit-reset"]) - time.time()
            else:
                return None
        except (KeyError, ValueError):
            return None
        if not math.isfinite(seconds):
            return None
        return min(max(seconds, 1), _LONGEST_LIMIT)

    def error(self) -> Transient | Permanent:
        """The exception for a failure that is no rate limit."""
        reason = f"{self.request}: {self.status} {self._explanation()[:200]}".strip()
        if self.status == 401:
            return Unauthorized(reason)
        if self.status >= 500 or self.status in (408, 409):
            return Transient(reason)
        needed = self.headers.get("x-accepted-github-permissions")
        if self.status == 403 and needed:
            reason += f" (needs {needed})"
        return Permanent(reason, self.status)

    def _speaks_of_a_limit(self) -> bool:
        explanation = self._explanation().lower()
        return any(phrase in explanation for phrase in _LIMIT_PHRASES)

    def _explanation(self) -> str:
        """GitHub's words on one line. A 422's `message` is always the same, and its `errors` hold the cause."""
        if not isinstance(self.data, dict):
            return ""
        text = str(self.data.get("message", ""))
        if errors := self._errors():
            text += f" ({'; '.join(map(_describe, errors))})"
        return " ".join(text.replace("\0", "").split())

    def _errors(self) -> list[Any]:
        match self.data:
            case {"errors": list(errors)}:
                return errors
        return []


def _describe(error: object) -> str:
    if not isinstance(error, dict):
        return str(error)
    return " ".join(str(error[key]) for key in ("field", "code", "type", "message") if error.get(key))
