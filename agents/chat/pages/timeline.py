"""Arranges a stretch of a conversation: who said what, with each card in its place."""

from dataclasses import dataclass, field, replace
from uuid import UUID

from django.db.models import Q

from agents.chat.pages.cards import Card, cards_between
from agents.models import Message, Permission, Run, Status
from memory.decisions.access import log_of
from memory.models import Decision
from sessions.models import Entry, EntryKind, Session
from sessions.reading import Block, blocks_of
from sessions.transcripts.tool_calls import ToolCall, describe_call
from workspaces.actor import Actor

STRETCH = 50  # entries; each change renders up to two stretches again


@dataclass(kw_only=True)
class Item:
    block: Block
    speaker: str = ""  # where it is not that of the item before
    undelivered: Message | None = None
    decision: Decision | None = None
    cards: list[Card] = field(default_factory=list)  # that follow it
    cut_short: Run | None = None  # the run that failed, or was stopped, after it


@dataclass(frozen=True, kw_only=True)
class Timeline:
    items: list[Item]
    seqs: range
    is_latest: bool

    @property
    def later(self) -> int:
        return self.seqs.stop + STRETCH


def timeline_of(actor: Actor, session: Session, *, before: int) -> Timeline:
    """The latest stretch has no end, and its start moves rarely, so a reader keeps their place."""
    count = session.entry_count
    latest = max(count // STRETCH - 1, 0) * STRETCH + 1
    is_latest = before > latest
    seqs = range(latest, count + 1) if is_latest else range(max(before - STRETCH, 1), before)
    shown = session.entries_for(actor).filter(seq__gte=seqs.start, seq__lt=seqs.stop)
    items = [Item(block=block) for block in blocks_of(list(shown.select_related("user")))]
    if items:
        runs = {run.pk: run for run in session.runs.select_related("agent").defer("prompt")}
        _add_speakers(session, items, runs=runs)
        _add_endings(items, runs=runs)
        _reword_what_did_not_run(session, items)
        _add_decisions(actor, session, items)
        _add_cards(actor, session, items, seqs=seqs, is_latest=is_latest)
    return Timeline(items=items, seqs=seqs, is_latest=is_latest)


def open_requests(actor: Actor, run: Run) -> list[tuple[Permission, ToolCall | None]]:
    asked = Permission.objects.open().filter(run=run)
    entries = run.session.entries_for(actor).filter(key__in=asked.values("entry_key"))
    calls = {entry.key: describe_call(tool=entry.tool, text=entry.text) for entry in entries}
    return [(permission, calls.get(permission.entry_key)) for permission in asked]


def _add_speakers(session: Session, items: list[Item], *, runs: dict[UUID, Run]) -> None:
    notable = session.messages.filter(Q(delivered_at=None) | Q(by_agent=True)).defer("text")
    messages = {message.entry_key: message for message in notable}
    last = ""
    for item in items:
        entry = item.block.entry
        run = runs.get(entry.run_id) if entry.run_id else None
        if entry.kind == EntryKind.PROMPT and not entry.subagent:
            message = messages.get(entry.key or "")
            item.speaker, last = _sender(entry, run=run, message=message), ""
            item.undelivered = message if message and not message.delivered_at else None
        elif entry.kind != EntryKind.EVENT:
            name = str(run.agent) if run and run.agent else session.harness_name or "The agent"
            item.speaker, last = "" if name == last else name, name


def _sender(entry: Entry, *, run: Run | None, message: Message | None) -> str:
    if run and run.is_managed_chat and entry.key is None:  # the prompt that it was started with
        by_agent = not run.started_by_person
    else:
        by_agent = message is not None and message.by_agent
    return f"{entry.user}'s agent" if by_agent else str(entry.user)


def _add_endings(items: list[Item], *, runs: dict[UUID, Run]) -> None:
    """Or half a reply would pass for a whole one, once the conversation has gone on."""
    last_of = {item.block.entry.run_id: item for item in items}
    shown = [run_id for run_id in last_of if run_id and run_id in runs]
    for run_id in shown[:-1]:
        if runs[run_id].status in (Status.FAILED, Status.STOPPED):
            last_of[run_id].cut_short = runs[run_id]


def _reword_what_did_not_run(session: Session, items: list[Item]) -> None:
    blocks = {item.block.entry.key: item.block for item in items}
    for asked in Permission.objects.filter(run__session=session, entry_key__in=blocks):
        block = blocks[asked.entry_key]
        if block.call and not asked.is_granted:
            block.call = replace(
                block.call, verb="Not allowed" if asked.settled_at else "Asked for"
            )


def _add_decisions(actor: Actor, session: Session, items: list[Item]) -> None:
    pointing = {item.block.decision_id: item for item in items if item.block.decision_id}
    for decision in log_of(actor, session.project).filter(pk__in=pointing):
        pointing[decision.pk].decision = decision


def _add_cards(
    actor: Actor, session: Session, items: list[Item], *, seqs: range, is_latest: bool
) -> None:
    since = items[0].block.entry.at if seqs.start > 1 else None
    later = session.entries_for(actor).filter(seq__gte=seqs.stop).values_list("at", flat=True)
    until = None if is_latest else later.first()
    for card in cards_between(actor, session, seqs=seqs, since=since, until=until):
        earlier = (item for item in items[::-1] if _precedes(item.block.entry, card))
        next(earlier, items[0]).cards.append(card)


def _precedes(entry: Entry, card: Card) -> bool:
    return entry.seq <= card.seq if card.seq else entry.at <= card.at
