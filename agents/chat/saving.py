"""Keeps an agent's own session between the runs of a conversation."""

from django.db import transaction
from django.db.models import Q

from agents.actions.lifecycle import locked
from agents.models import Run, SavedSession, Status
from workspaces.actor import Actor
from workspaces.encryption import Secret

MOST_FAILURES = 2  # one may be the provider's, but then the saved session is the likely cause


def saved_for(run: Run) -> SavedSession | None:
    """The agent's session holds what its person was told, so other runs get only the changes to
    the files, with no `agent_session`. A member's files may hold secrets, and a non-member's
    could run with them, so neither gets the other's."""
    found = SavedSession.objects.filter(session=run.session_id, for_member=_is_for_member(run))
    if (saved := found.first()) is None:
        return None
    own = found.filter(run__agent=run.agent, run__user=run.user)
    failures = run.session.runs.chats().filter(status=Status.FAILED, started_at__gt=saved.saved_at)
    if not own.exists() or own.misinformed().exists() or failures.count() >= MOST_FAILURES:
        saved.agent_session = ""
    return saved


def save_session(
    run: Run, *, files: bytes, agent_session: str, dollars: float, resumed: SavedSession | None
) -> None:
    """Not after a string has been erased, which the sandbox may still hold."""
    sealed = Secret.of(files)
    with transaction.atomic():
        run = locked(run)
        if run.is_under_way and not _has_seen_an_erasure(run):
            SavedSession(
                session_id=run.session_id,
                run=run,
                for_member=_is_for_member(run),
                began_at=resumed.began_at if resumed else run.started_at,
                agent_session=agent_session,
                dollars=dollars,
                seq=_last_known(run),
                files=sealed,
            ).save()


def _has_seen_an_erasure(run: Run) -> bool:
    """The journal is read backwards, and no further than the run's start."""
    journal = run.project.workspace.journal
    latest = journal.filter(Q(action="text.erased") | Q(at__lt=run.started_at)).first()
    return latest is not None and latest.at >= run.started_at


def _last_known(run: Run) -> int:
    """A message that the agent has not had yet may be entered already."""
    session = run.session
    to_come = [message.entry_key for message in run.carried.filter(delivered_at=None)]
    first = session.entries.filter(key__in=to_come).values_list("seq", flat=True).first()
    return first - 1 if first else session.entry_count


def _is_for_member(run: Run) -> bool:
    return Actor(run.user).is_member(run.project.workspace_id)
