"""What the server itself adds to a conversation's transcript."""

from agents.models import Run
from sessions.actions.entries import NewEntry, append_entries
from sessions.actions.sessions import lock_and_reload
from workspaces.access import require_user
from workspaces.actor import Actor


def enter(actor: Actor, run: Run, *, kind: str, text: str, key: str | None = None) -> None:
    """Part of an action in a conversation. The text is masked. The entry names its sender."""
    session, user = run.session, require_user(actor)
    lock_and_reload(session)
    entry = NewEntry(kind=kind, text=text, key=key)
    append_entries(session=session, user=user, entries=[entry], run_id=run.pk)
    session.participants.get_or_create(user=user)
    session.save()
