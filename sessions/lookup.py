"""Fetch and check in one call, as `workspaces.access` does for workspaces and projects."""

from contextlib import suppress
from uuid import UUID

from sessions.models import Session
from workspaces.access import one
from workspaces.actor import Actor
from workspaces.errors import Invalid, NotFound
from workspaces.models import User


def get_session(actor: Actor, session_id: UUID | str) -> Session:
    return one(Session.objects.visible_to(actor).for_display(), pk=session_id)


def get_session_to_delete(actor: Actor, session_id: UUID | str) -> Session:
    """An admin may delete what they cannot read: a private session, or one that the plan hides."""
    with suppress(NotFound):
        return one(Session.objects.administered_by(actor).for_display(), pk=session_id)
    return get_session(actor, session_id)


def person_named(session: Session, username: str) -> User:
    """Someone with a role on its project, or who had one when they joined it."""
    joined = User.objects.filter(pk__in=session.participants.values("user"))
    person = (session.project.people() | joined).filter(username=username).first()
    if person is None:
        raise Invalid("user: Nobody of that name has a role on this project.")
    return person
