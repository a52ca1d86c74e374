"""What has been proposed in a conversation, as one viewer may see it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Q

from memory.access import can_write
from memory.models import Memory, NoteChange, Origin, Source
from memory.models.memories import AUTOMATIC
from memory.notes.review.proposals import Proposal, proposals_of
from sessions.models import Session
from workspaces.actor import Actor


@dataclass(frozen=True, kw_only=True)
class Card:
    id: str
    at: datetime
    seq: int | None = None  # of the entry that a person picked it from
    memory: Memory | None = None
    can_change: bool = False  # the memory
    change: NoteChange | None = None
    proposal: Proposal | None = None  # while the change waits


def cards_between(
    actor: Actor, session: Session, *, seqs: range, since: datetime | None, until: datetime | None
) -> list[Card]:
    """Decisions are not among them: each has an entry that points at it."""
    then = Q(created_at__gte=since) if since else Q()
    then &= Q(created_at__lt=until) if until else Q()
    cards = [*_memories(actor, session, then=then, seqs=seqs), *_changes(actor, session, then=then)]
    return sorted(cards, key=lambda card: card.at)


def _memories(actor: Actor, session: Session, *, then: Q, seqs: range) -> list[Card]:
    proposed = then & Q(by_agent=True) & ~Q(origin__in=AUTOMATIC)
    picked = Q(origin=Origin.ENTRY, evidence__seq__range=(seqs.start, seqs.stop - 1))
    visible = Memory.objects.visible_to(actor).filter(decision=None)
    sources = (
        Source.objects.filter(proposed | picked, session=session, memory__in=visible)
        .select_related("memory__project", "memory__audience")
        .annotate(seq=F("evidence__seq"))
    )
    return [
        Card(
            id=f"source-{source.pk}",
            at=source.created_at,
            seq=source.seq if source.origin == Origin.ENTRY else None,
            memory=source.memory,
            can_change=can_write(actor, session.project.workspace, source.memory.project),
        )
        for source in sources
    ]


def _changes(actor: Actor, session: Session, *, then: Q) -> list[Card]:
    changes = list(NoteChange.objects.visible_to(actor).filter(then, session=session).defer("text"))
    waiting = [change for change in changes if change.status == NoteChange.Status.WAITING]
    proposals = {each.change.pk: each for each in proposals_of(actor, waiting)}
    return [
        Card(id=f"change-{one.pk}", at=one.created_at, change=one, proposal=proposals.get(one.pk))
        for one in changes
    ]
