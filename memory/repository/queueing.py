"""Asks a worker to read a project's remote."""

from django.db import transaction
from django.utils import timezone

from memory.jobs import read_repository
from memory.repository.access import require_syncer
from memory.repository.actions import locked_repository, require_remote
from workspaces import journal
from workspaces.actor import Actor
from workspaces.models import Project


@transaction.atomic
def queue_read(*, actor: Actor, project: Project) -> None:
    require_syncer(actor, project)
    require_remote(project)
    repository = locked_repository(project)
    repository.queued_at = timezone.now()
    repository.save(update_fields=["queued_at"])
    journal.record(actor, "repository.queued", project, workspace_id=project.workspace_id)
    transaction.on_commit(lambda: read_repository(project.pk), robust=True)
