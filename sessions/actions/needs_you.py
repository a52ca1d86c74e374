"""Needs you: the flag that a Stop or a dead end raises, and that only a person lowers."""

from django.db import transaction

from sessions import live
from sessions.models import PullRequest, Session
from workspaces import journal
from workspaces.access import require_project_writer
from workspaces.actor import Actor
from workspaces.locks import lock


def raise_flag(session: Session) -> None:
    """Part of a Stop. A private session keeps the flag itself, as its pull request is shared."""
    flagged: PullRequest | Session = (not session.private and session.pull_request) or session
    flagged.needs_you = True
    flagged.save(update_fields=["needs_you"])


@transaction.atomic
def lower_flag(*, actor: Actor, session: Session) -> None:
    require_project_writer(actor, session.project)
    lock(session.project)
    for flagged in (session, session.pull_request):
        if flagged and flagged.needs_you:
            lower_flag_of(actor, flagged)
            live.announce_change(session, "sessions", "runs")


def lower_flag_of(actor: Actor, flagged: PullRequest | Session) -> None:
    """Part of a person's action that takes the work up, or ends it."""
    if flagged.needs_you:
        flagged.needs_you = False
        flagged.save(update_fields=["needs_you"])
        workspace_id = flagged.project.workspace_id
        journal.record(actor, "needs_you.cleared", flagged, workspace_id=workspace_id)
