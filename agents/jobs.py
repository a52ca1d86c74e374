"""What `watchkeep worker` runs."""

from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from huey.api import Task
from huey.contrib.djhuey import db_task

from agents.github.chores import next_chore
from agents.github.serving import serve
from agents.models import GitHubConnection, Trial
from agents.models.trials import LONGEST_WAIT
from agents.setup.jobs import try_agent
from workspaces.overdue import finds_overdue

__all__ = ["serve_github", "try_agent"]


@db_task()  # type: ignore[untyped-decorator]
def serve_github(connection_id: UUID) -> None:
    serve(connection_id)


@finds_overdue
def overdue(before: datetime) -> Iterator[Task]:
    waiting = Trial.objects.filter(started_at=None)
    for trial in waiting.filter(queued_at__range=(before - LONGEST_WAIT, before)).only("pk"):
        yield try_agent.s(trial.pk)
    for connection in GitHubConnection.objects.current().exclude(lease_until__gt=before):
        if (chore := next_chore(connection)) and chore.due_at < before:
            yield serve_github.s(connection.pk)
