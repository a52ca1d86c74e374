"""Arranges one page of a transcript so that it reads like a conversation."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from django.http import QueryDict
from django.urls import reverse

from sessions.models import Entry, EntryKind, Session
from sessions.transcripts.records import Gap
from sessions.transcripts.tool_calls import ToolCall, describe_call
from workspaces.actor import Actor
from workspaces.paging import Page, number_in

ENTRIES_PER_PAGE = 200
DECISION_POINTER = "watchkeep:decision:"  # an event with this key, then an id, links to a decision
NOT_UNDERSTOOD = (  # the other gaps are left out on purpose
    Gap.UNKNOWN_ROW,
    Gap.UNKNOWN_BLOCK,
    Gap.UNREADABLE_LINE,
    Gap.OVERSIZED_LINE,
    Gap.UNREADABLE_USAGE,
)


@dataclass
class Block:
    entry: Entry
    call: ToolCall | None = None
    results: list[Entry] = field(default_factory=list)

    @property
    def added(self) -> int:
        return sum(line.kind == "added" for line in self.call.diff) if self.call else 0

    @property
    def removed(self) -> int:
        return sum(line.kind == "removed" for line in self.call.diff) if self.call else 0

    @property
    def decision_id(self) -> UUID | None:
        key = self.entry.key or ""
        if self.entry.kind == EntryKind.EVENT and key.startswith(DECISION_POINTER):
            with suppress(ValueError):  # any caller can choose a key
                return UUID(key.removeprefix(DECISION_POINTER))
        return None


def transcript_page(
    actor: Actor, session: Session, query: QueryDict, *, with_results: bool
) -> Page[Block]:
    """A page is a fixed range of seq, so that the link to an entry never changes."""
    number = number_in(query, "page", default=1, least=1)
    end = number * ENTRIES_PER_PAGE
    entries = session.entries_for(actor).filter(seq__gt=end - ENTRIES_PER_PAGE, seq__lte=end)
    if session.is_conversation:
        entries = entries.select_related("user")
    if not with_results:
        entries = entries.exclude(kind=EntryKind.TOOL_RESULT)
    return Page(rows=blocks_of(list(entries)), number=number, has_next=session.entry_count > end)


def entry_link(session_id: UUID, seq: int) -> str:
    return f"{reverse('session', args=[session_id])}?page={-(-seq // ENTRIES_PER_PAGE)}#e{seq}"


def last_page(session: Session) -> int:
    return max(1, -(-session.entry_count // ENTRIES_PER_PAGE))


def gap_counts(session: Session) -> list[tuple[str, int]]:
    """What the session's reader left out, summed over its files."""
    return sum((Counter(gaps) for gaps in session.gaps.values()), Counter[str]()).most_common()


def blocks_of(entries: list[Entry]) -> list[Block]:
    """Put each result under its call. Calls made together are answered out of order."""
    blocks: list[Block] = []
    calls: dict[str, Block] = {}  # by call id; "" is the latest call without one
    for entry in entries:
        if entry.kind == EntryKind.TOOL_RESULT and entry.call_id in calls:
            calls[entry.call_id].results.append(entry)
            continue
        calls.pop("", None)
        blocks.append(Block(entry))
        if entry.kind == EntryKind.TOOL_CALL:
            blocks[-1].call = describe_call(tool=entry.tool, text=entry.text)
            calls[entry.call_id] = blocks[-1]
    return blocks
