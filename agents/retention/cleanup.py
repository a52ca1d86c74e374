"""Carries out retention policies, from a preview or from cron.

Each batch is a transaction that checks again what is due, so a cleanup that was cut short is
finished by the next, and two at once do nothing twice.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.models import Run
from agents.retention.archiving import archive
from agents.retention.deleting import purge
from sessions.models import Cleanup, RetentionPolicy, Session
from sessions.models.sessions import SessionQuerySet
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Project, Workspace

SESSIONS_AT_ONCE = 25  # each may hold thousands of entries
PREVIEW_LASTS = timedelta(days=1)

Due = Callable[[Project], SessionQuerySet]


@dataclass(frozen=True)
class Cleaned:
    archived: list[str]
    purged: list[str]


def due_now(workspace: Workspace) -> Cleaned:
    def ids(due: Due) -> list[str]:
        rows = (due(project).values_list("pk", flat=True) for project in workspace.projects.all())
        return [str(pk) for of_project in rows for pk in of_project]

    return Cleaned(archived=ids(_due_to_archive), purged=ids(_due_to_purge))


@transaction.atomic
def preview_cleanup(*, actor: Actor, workspace: Workspace) -> Cleanup:
    require_workspace_admin(actor, workspace)
    workspace.cleanups.filter(created_at__lt=timezone.now() - PREVIEW_LASTS).delete()
    due = due_now(workspace)
    return workspace.cleanups.create(to_archive=due.archived, to_purge=due.purged)


def confirm_cleanup(*, actor: Actor, cleanup: Cleanup) -> Cleaned:
    """Only what was previewed, and of that only what is still due."""
    require_workspace_admin(actor, cleanup.workspace)
    if cleanup.created_at < timezone.now() - PREVIEW_LASTS:
        raise Conflict("This preview is over a day old. Preview the cleanup again.", code="expired")
    return _carry_out(actor, cleanup.workspace, Cleaned(cleanup.to_archive, cleanup.to_purge))


def clean_up(*, actor: Actor, workspace: Workspace) -> Cleaned:
    require_workspace_admin(actor, workspace)
    return _carry_out(actor, workspace, due_now(workspace))


def policy_of(project: Project) -> RetentionPolicy:
    scopes = Q(project=project) | Q(project=None)
    policies = RetentionPolicy.objects.filter(scopes, workspace=project.workspace_id)
    return max(policies, key=lambda policy: bool(policy.project_id), default=RetentionPolicy())


def purge_date(session: Session) -> datetime | None:
    """From when on a cleanup would delete it."""
    if session.archived_at is None or session.on_hold:
        return None
    days = policy_of(session.project).purge_after_days
    return None if days is None else session.archived_at + timedelta(days=days)


def _due_to_archive(project: Project) -> SessionQuerySet:
    if (before := policy_of(project).idle_before) is None:
        return Session.objects.none()
    under_way = Run.objects.under_way().filter(session=OuterRef("pk"))
    idle = project.sessions.filter(archived_at=None, on_hold=False, last_activity_at__lte=before)
    return idle.filter(~Exists(under_way), Q(restored_at=None) | Q(restored_at__lte=before))


def _due_to_purge(project: Project) -> SessionQuerySet:
    if (before := policy_of(project).archived_before) is None:
        return Session.objects.none()
    return project.sessions.filter(archived_at__lte=before, on_hold=False)


def _carry_out(actor: Actor, workspace: Workspace, wanted: Cleaned) -> Cleaned:
    done = Cleaned([], [])
    for project in workspace.projects.select_related("workspace"):
        for batch in _batches(_due_to_purge(project), among=set(wanted.purged)):
            done.purged.extend(_purge_batch(actor, project, batch))
        for batch in _batches(_due_to_archive(project), among=set(wanted.archived)):
            done.archived.extend(_archive_batch(actor, project, batch))
    return done


def _batches(due: SessionQuerySet, *, among: Collection[str]) -> Iterator[list[str]]:
    ids = [str(pk) for pk in due.values_list("pk", flat=True) if str(pk) in among]
    for start in range(0, len(ids), SESSIONS_AT_ONCE):
        yield ids[start : start + SESSIONS_AT_ONCE]


@transaction.atomic
def _purge_batch(actor: Actor, project: Project, ids: list[str]) -> list[str]:
    lock(project)
    lock(project.workspace)
    ids = [str(pk) for pk in _due_to_purge(project).filter(pk__in=ids).values_list("pk", flat=True)]
    purge(actor, Session.objects.filter(pk__in=ids))
    return ids


@transaction.atomic
def _archive_batch(actor: Actor, project: Project, ids: list[str]) -> list[str]:
    lock(project)
    sessions = list(_due_to_archive(project).filter(pk__in=ids))
    for session in sessions:
        archive(actor=actor, session=session)
    return [str(session.pk) for session in sessions]
