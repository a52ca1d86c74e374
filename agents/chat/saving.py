"""Keeps an agent's own session between the runs of a conversation."""

from django.db import transaction

from agents.actions.lifecycle import locked
from agents.models import Run, SavedSession
from workspaces.actor import Actor
from workspaces.encryption import Secret


def saved_for(run: Run) -> SavedSession | None:
    """The agent's session holds what its person was told, so other runs get only the changes to
    the files, with no `agent_session`."""
    found = SavedSession.objects.filter(session=run.session_id)
    if not _is_for_member(run):
        found = found.filter(for_member=False)
    own = found.filter(run__agent=run.agent, run__user=run.user)
    if (saved := found.first()) and (not own.exists() or own.misinformed().exists()):
        saved.agent_session = ""
    return saved


def save_session(
    run: Run, *, files: bytes, agent_session: str, dollars: float, resumed: SavedSession | None
) -> None:
    sealed = Secret.of(files)
    with transaction.atomic():
        SavedSession(
            session_id=run.session_id,
            run=run,
            for_member=_is_for_member(run),
            began_at=resumed.began_at if resumed else run.started_at,
            agent_session=agent_session,
            dollars=dollars,
            seq=_last_known(locked(run)),
            files=sealed,
        ).save()


def _last_known(run: Run) -> int:
    """A message that the agent has not had yet may be entered already."""
    session = run.session
    to_come = [message.entry_key for message in session.messages.filter(delivered_at=None)]
    first = session.entries.filter(key__in=to_come).values_list("seq", flat=True).first()
    return first - 1 if first else session.entry_count


def _is_for_member(run: Run) -> bool:
    return Actor(run.user).is_member(run.project.workspace_id)
