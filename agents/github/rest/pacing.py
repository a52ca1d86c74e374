"""Keeps to GitHub's rate limits. The state is in the database, as all processes share them."""

import time
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.utils import timezone

from agents.github.rest.errors import RateLimited
from agents.models import GitHubConnection
from workspaces.outbound import Reply

LONGEST_PAUSE = timedelta(hours=1)  # the length of GitHub's own window
IN_A_ROW = timedelta(minutes=10)  # a limit that comes so soon after a pause is the same one


def wait_for_turn(connection: GitHubConnection, *, is_write: bool) -> None:
    stored = GitHubConnection.objects.filter(pk=connection.pk)
    paused_until, wrote_at = stored.values_list("paused_until", "wrote_at").first() or (None, None)
    if paused_until and paused_until > timezone.now():
        raise RateLimited(until=paused_until)
    if is_write:
        gap = settings.LIMITS.github_write_seconds
        since = (timezone.now() - wrote_at).total_seconds() if wrote_at else gap
        time.sleep(min(max(gap - since, 0), gap))
        _note(connection, wrote_at=timezone.now())


def heed(connection: GitHubConnection, reply: Reply) -> None:
    """Notes how long GitHub wants to be left alone, and raises if it refused for that reason."""
    until = _asked_pause(reply)
    is_limit = until is not None or b"rate limit" in reply.body[:1_000].lower()
    if reply.status == 429 or (reply.status == 403 and is_limit):
        times = _times_in_a_row(connection)
        until = until or timezone.now() + min(timedelta(minutes=2**times), LONGEST_PAUSE)
        _note(connection, paused_until=until, times_limited=times + 1)
        raise RateLimited(until=until)
    if until:  # that was the last request of the hour
        _note(connection, paused_until=until, times_limited=0)


def _times_in_a_row(connection: GitHubConnection) -> int:
    """A good answer in between tells nothing: reads go on while only writes are limited."""
    is_recent = connection.paused_until and connection.paused_until > timezone.now() - IN_A_ROW
    return min(connection.times_limited, 6) if is_recent else 0


def _asked_pause(reply: Reply) -> datetime | None:
    now, moments = time.time(), []
    if (seconds := reply.headers.get("retry-after", "")).isdecimal():
        moments.append(now + float(seconds))
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        moments.append(float(reset))
    if not moments:
        return None
    return datetime.fromtimestamp(min(max(*moments, now + 1), now + LONGEST_PAUSE.seconds), UTC)


def _note(connection: GitHubConnection, **values: object) -> None:
    vars(connection).update(values)
    GitHubConnection.objects.sharing_limits_with(connection).update(**values)
