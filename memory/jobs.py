"""What `watchkeep worker` runs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from huey.api import Task
from huey.contrib.djhuey import db_task

from memory.repository.actions import read_remote
from workspaces.actor import SYSTEM
from workspaces.errors import Refusal
from workspaces.models import Project
from workspaces.overdue import finds_overdue

LONGEST_READ = timedelta(minutes=3)  # until then, a worker may be at it


@db_task()  # type: ignore[untyped-decorator]
def read_repository(project_id: int) -> None:
    """One fetch answers every request that came before it began."""
    asked = Project.objects.filter(pk=project_id, repository__queued_at__isnull=False)
    if project := asked.select_related("workspace").first():
        with suppress(Refusal):  # a failed fetch is on the project's page
            read_remote(actor=SYSTEM, project=project)


@finds_overdue
def overdue(before: datetime) -> Iterator[Task]:
    for project in Project.objects.filter(repository__queued_at__lt=before - LONGEST_READ):
        yield read_repository.s(project.pk)
