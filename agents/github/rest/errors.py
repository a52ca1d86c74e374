from datetime import datetime, timedelta

from workspaces.errors import Conflict

RETRY_AFTER = timedelta(minutes=1)
WHERE = "in the project's settings, under GitHub"


class GitHubError(Conflict):
    """Its message is for people, says the fix, and never holds the token."""

    code = "github"

    def __init__(
        self, message: str, *, answered: int = 0, said: str = "", retry_at: datetime | None = None
    ) -> None:
        super().__init__(message)
        self.answered = answered  # GitHub's status, if it got that far
        self.said = said  # its own words
        self.retry_at = retry_at  # when the cause is likely to pass by itself

    @property
    def is_missing(self) -> bool:
        return self.answered in (404, 410)


class RateLimited(GitHubError):
    def __init__(self, *, until: datetime) -> None:
        super().__init__(
            f"GitHub's rate limit for this token is reached. Try again after {until:%H:%M:%S} UTC.",
            retry_at=until,
        )


class TooMany(GitHubError):
    """A list went on past the pages that are read."""
