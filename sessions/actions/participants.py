"""Who takes part in a session, and whose it is to see through. The transcript tells of each."""

from django.db import transaction

from sessions import live
from sessions.actions.entries import NewEntry, append_entries
from sessions.actions.sessions import lock_and_reload, require_active
from sessions.lookup import person_named
from sessions.models import EntryKind, Session
from workspaces import journal
from workspaces.access import (
    require_person,
    require_project_writer,
    require_user,
)
from workspaces.actor import Actor
from workspaces.errors import Conflict, Forbidden
from workspaces.models import User


@transaction.atomic
def add_participant(*, actor: Actor, session: Session, username: str) -> None:
    _begin(actor, session)
    _let_in(actor, session, person_named(session, username))


@transaction.atomic
def remove_participant(*, actor: Actor, session: Session, username: str) -> None:
    """Anyone may leave. Only the owner removes someone else."""
    require_person(actor)
    if require_user(actor).username != username and actor.user != session.owner:
        raise Forbidden("Only a session's owner can remove someone else from it.")
    user = person_named(session, username)
    if user == session.owner:
        raise Conflict("A session's owner cannot leave it.")
    lock_and_reload(session)
    if session.participants.filter(user=user).exists():
        if session.assignee == user:
            session.assignee = None
        told = f"{user} left" if user == actor.user else f"{actor.user} removed {user}"
        _tell(actor, session, told, action="participant_removed", about=user)
        session.participants.filter(user=user).delete()  # last, so that their open page hears


@transaction.atomic
def assign(*, actor: Actor, session: Session, username: str) -> None:
    """To no one, when the name is empty."""
    _begin(actor, session)
    user = person_named(session, username) if username else None
    if user == session.assignee:
        return
    if user:
        _let_in(actor, session, user)
    session.assignee = user
    whom = "no one" if user is None else "themselves" if user == actor.user else user
    _tell(actor, session, f"{actor.user} assigned this to {whom}", action="assigned", about=user)


def _begin(actor: Actor, session: Session) -> None:
    require_project_writer(actor, session.project)
    lock_and_reload(session)
    require_active(session)


def _let_in(actor: Actor, session: Session, user: User) -> None:
    if session.participants.filter(user=user).exists():
        return
    if session.private and actor.user != session.owner:
        raise Forbidden("Only its owner can let someone into a private session.")
    session.participants.create(user=user)
    told = f"{user} joined" if user == actor.user else f"{actor.user} added {user}"
    _tell(actor, session, told, action="participant_added", about=user)


def _tell(actor: Actor, session: Session, text: str, *, action: str, about: User | None) -> None:
    if session.archived_at is None:  # people can leave an archive, whose transcript is closed
        event = NewEntry(kind=EntryKind.EVENT, text=text)
        append_entries(session=session, user=require_user(actor), entries=[event])
    session.save()
    journal.record(
        actor,
        f"session.{action}",
        session,
        workspace_id=session.project.workspace_id,
        user=about.pk if about else None,
    )
    live.announce_change(session, "sessions", "runs")
