"""The ways in which work on GitHub fails, named by what the caller should do next."""


class GitHubError(Exception):
    """A failure whose text is fit for a log: one line, with no secret."""


class RetryLater(GitHubError):
    """A rate limit or our own pacing. It does not count as a failed attempt."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Transient(GitHubError):
    """A failure that may not happen next time."""


class Unauthorized(Transient):
    """A 401. A fresh token may cure it, or an operator who sees the job failing."""


class UnconfirmedWrite(Transient):
    """A write that got a server error or no reply. It may have taken effect, or may yet do so."""


class Permanent(GitHubError):
    """A failure that lasts until a person changes something. `status` is GitHub's, or 0."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status
