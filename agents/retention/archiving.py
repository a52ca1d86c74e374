"""Moves a session to History and back."""

from django.db import transaction
from django.utils import timezone

from sessions import live
from sessions.actions.sessions import lock_and_reload, require_shown
from sessions.models import Session
from workspaces import journal
from workspaces.access import require_project_writer
from workspaces.actor import Actor
from workspaces.errors import Conflict


@transaction.atomic
def archive(*, actor: Actor, session: Session) -> None:
    _begin(actor, session)
    if session.runs.under_way().exists():
        raise Conflict("A run of this session is under way. Stop it first.", code="under_way")
    if session.archived_at is None:
        session.archived_at = timezone.now()
        _save(actor, session, "session.archived")


@transaction.atomic
def restore(*, actor: Actor, session: Session) -> None:
    _begin(actor, session)
    require_shown(session)
    unarchive(actor, session)


def unarchive(actor: Actor, session: Session) -> None:
    """Part of a restoring, or of a lost run's return."""
    if session.archived_at:
        session.archived_at, session.restored_at = None, timezone.now()
        _save(actor, session, "session.restored")


def _begin(actor: Actor, session: Session) -> None:
    require_project_writer(actor, session.project)
    lock_and_reload(session)


def _save(actor: Actor, session: Session, action: str) -> None:
    session.save(update_fields=["archived_at", "restored_at"])
    journal.record(actor, action, session, workspace_id=session.project.workspace_id)
    live.announce_change(session, "sessions", "runs")
