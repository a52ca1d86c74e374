"""Broadcasts about a session, to those who may see it."""

from django.db.models import Q

from sessions.models import Session
from workspaces.live import broadcast
from workspaces.live.broadcast import EventFor


def announce(session: Session, event: EventFor, *, to_its_page: bool = False) -> None:
    broadcast.to_project(
        session.project_id,
        event,
        only=_participants(session) if session.private else None,
        topic=str(session.pk) if to_its_page else "",
    )


def announce_change(session: Session, *topics: str) -> None:
    """Have the pages that follow the session, or one of the topics, read themselves again."""
    announce(session, lambda for_members: {"topics": [str(session.pk), *topics]})


def _participants(session: Session) -> list[int]:
    participants = session.participants.all()
    if session.project.public:  # elsewhere, losing one's role closes the socket
        participants = participants.filter(
            Q(user=session.owner_id) | Q(user__in=session.project.people())
        )
    return list(participants.values_list("user", flat=True))
