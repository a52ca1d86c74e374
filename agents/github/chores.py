"""What waits to be done for a connection, and when what failed is tried again."""

import logging
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from agents.github.commenting.panel import bring_up_to_date
from agents.github.incoming.events import EVENTS
from agents.github.incoming.pulls import take_pull
from agents.github.incoming.syncing import sync
from agents.github.pulls import close
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError, RateLimited
from agents.models import GitHubConnection, GitHubDelivery, GitHubPull
from workspaces.errors import Refusal

WAITS = [timedelta(minutes=minutes) for minutes in (1, 2, 5, 30, 120, 300, 960)]  # of a delivery
FOR_A_PERSON = timedelta(minutes=15)  # to mend the token or its rights

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another job has taken over, or the project was disconnected."""


class Chore(NamedTuple):
    due_at: datetime
    do: Callable[[Client], None]


def next_chore(connection: GitHubConnection) -> Chore | None:
    return min(_chores(connection), key=lambda chore: chore.due_at, default=None)


def _chores(connection: GitHubConnection) -> Iterator[Chore]:
    """The first of each sort. A delivery does not wait out a pause: most need no request."""
    delivery = connection.deliveries.exclude(due_at=None).order_by("due_at", "id").first()
    if delivery and delivery.due_at:
        yield Chore(delivery.due_at, partial(_handle, delivery))
    free_at = connection.paused_until or connection.created_at
    closing = connection.pulls.exclude(close_due_at=None).order_by("close_due_at").first()
    if closing and closing.close_due_at:
        yield Chore(max(closing.close_due_at, free_at), partial(_close, closing))
    if connection.sync_due_at:
        yield Chore(max(connection.sync_due_at, free_at), _sync)
    stale = connection.pulls.exclude(comment_due_at=None).order_by("comment_due_at").first()
    if stale and stale.comment_due_at:
        if connection.wrote_at:
            gap = timedelta(seconds=settings.LIMITS.github_comment_seconds)
            free_at = max(free_at, connection.wrote_at + gap)
        yield Chore(max(stale.comment_due_at, free_at), partial(_comment, stale))


def _handle(delivery: GitHubDelivery, github: Client) -> None:
    row = GitHubDelivery.objects.filter(pk=delivery.pk)

    def work() -> None:
        event = EVENTS[delivery.event].model_validate(delivery.payload)
        event.handle(github)

    error = _failure_of(github, work)
    if isinstance(error, RateLimited):
        row.update(due_at=error.retry_at)
    elif error is None or _is_hopeless(error):
        row.update(due_at=None, payload=None)
    elif waits := WAITS[delivery.attempts :]:
        row.update(due_at=timezone.now() + waits[0], attempts=delivery.attempts + 1)
    else:
        row.delete()  # so that it is taken if someone has GitHub deliver it again


def _close(mirror: GitHubPull, github: Client) -> None:
    def work() -> None:
        pull = mirror.pull_request
        if not pull.is_open:  # or a person has thought again
            take_pull(github, close(github, number=pull.number), head_before=pull.head)

    due_at = _next_try(_failure_of(github, work))
    GitHubPull.objects.filter(pk=mirror.pk).update(close_due_at=due_at)


def _sync(github: Client) -> None:
    """What needs a person is left to the next `sync_github`."""
    error = _failure_of(github, partial(sync, github))
    github.connection.note(sync_due_at=error.retry_at if isinstance(error, GitHubError) else None)


def _comment(mirror: GitHubPull, github: Client) -> None:
    if error := _failure_of(github, partial(bring_up_to_date, github, mirror)):
        GitHubPull.objects.filter(pk=mirror.pk).update(comment_due_at=_next_try(error))


def _failure_of(github: Client, work: Callable[[], None]) -> Exception | None:
    """Even a fault of ours only puts its chore off, or it would hold up all the others."""
    try:
        work()
    except LeaseLost:
        raise
    except Refusal as refusal:
        github.connection.note_error(refusal.message)
        return refusal
    except Exception as error:
        logger.exception("A job for GitHub failed.")
        github.connection.note_error("A job failed. The server's log has the cause.")
        return error
    return None


def _is_hopeless(error: Exception) -> bool:
    return error.is_missing if isinstance(error, GitHubError) else isinstance(error, Refusal)


def _next_try(error: Exception | None) -> datetime | None:
    if error is None or _is_hopeless(error):
        return None
    return (isinstance(error, GitHubError) and error.retry_at) or timezone.now() + FOR_A_PERSON
