"""The three ways in which work on GitHub fails, named by what the caller should do next."""


class GitHubError(Exception):
    """Its text is a reason fit for a log: one line, with no secret."""


class RetryLater(GitHubError):
    """Nothing is wrong, but it is not our turn. This is no failed attempt."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Transient(GitHubError):
    """May work next time. A write may have taken effect all the same."""


class Permanent(GitHubError):
    """Cannot work until a person changes something. `status` is GitHub's, or 0."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status
