"""The briefing that a run would get, with why each item is in or out."""

from dataclasses import dataclass
from uuid import UUID

from memory import switches
from memory.briefings.choosing import Recipient, choose
from memory.briefings.offers import Offer
from memory.briefings.text import OF_MEMORY, OF_NOTES, closing_of, item_text, text_of
from memory.models import Briefing, BriefingItem, Memory, Status

MOST_NOT_KEPT = 200


@dataclass(frozen=True, kw_only=True)
class Item:
    memory: UUID | None
    text: str
    is_given: bool
    reason: str
    why: str


@dataclass(frozen=True)
class Preview:
    text: str
    items: list[Item]

    @property
    def given(self) -> list[Item]:
        return [item for item in self.items if item.is_given]

    @property
    def left_out(self) -> list[Item]:
        return sorted((item for item in self.items if not item.is_given), key=lambda item: item.why)


def preview(recipient: Recipient, *, task: str) -> Preview:
    """It stores nothing, and moves no date."""
    switches.require_on(recipient.project.workspace, recipient.agent)
    choice = choose(recipient, task=task)
    items = [
        Item(
            memory=item.version.memory_id if item.version else None,
            text=_words_of(item),
            is_given=True,
            reason=item.reason,
            why=item.get_reason_display(),
        )
        for item in choice.items
    ]
    items += [_out(memory, why.value, why.label) for memory, why in choice.omitted.items()]
    others = Memory.objects.visible_to(recipient.actor).reaching(recipient.project)
    not_kept = others.having(*(status for status in Status if status != Status.KEPT))
    items += [
        _out(memory, memory.state.value, _why_not_kept(memory))
        for memory in not_kept[:MOST_NOT_KEPT]
    ]
    left_out = choice.left_out(given=choice.items)
    closing = closing_of(Briefing(guidance=recipient.guidance))
    return Preview(text_of(choice.items, left_out=left_out, closing=closing), items)


def _words_of(item: BriefingItem) -> str:
    if item.note and item.reason in OF_NOTES:
        return item.note.path
    if item.note:
        return f"Version {item.note.number}, of {len(item.note.text):,} characters"
    if item.version and item.reason in OF_MEMORY:
        return item.version.text
    return item_text(item).removeprefix("- ")


def _out(memory: Memory | Offer, reason: str, why: str) -> Item:
    return Item(memory=memory.pk, text=memory.text, is_given=False, reason=reason, why=why)


def _why_not_kept(memory: Memory) -> str:
    if memory.state == Status.CANDIDATE:
        return "Waits for review"
    return "Expired" if memory.is_expired else str(memory.state.label)
