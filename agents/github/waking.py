"""Asks for a job. What it has to do is in the database, so one lost or doubled does no harm."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.models import GitHubConnection


def wake(connection_id: UUID, *, at: datetime | None = None) -> None:
    from agents.jobs import serve_github  # which imports the actions that call this

    now = timezone.now()
    if at is None or at <= now:
        transaction.on_commit(lambda: serve_github(connection_id), robust=True)
        return
    # A job that comes sooner will ask for the next one itself.
    unserved = GitHubConnection.objects.filter(pk=connection_id).exclude(wake_at__range=(now, at))
    if unserved.update(wake_at=at):
        serve_github.schedule((connection_id,), delay=at - now)
