"""Stores what a run is given: at once, or in parts for a harness that takes only so much."""

from collections.abc import Sequence
from uuid import UUID

from django.utils import timezone

from memory import switches
from memory.briefings.choosing import Choice, Recipient, choose
from memory.briefings.notes import as_named
from memory.briefings.text import (
    NOTES_FRAME_CHARS,
    OF_MEMORY,
    OF_NOTES,
    LeftOut,
    closing_of,
    item_text,
    section_of,
    text_of,
    text_without_memory,
)
from memory.models import Briefing, BriefingItem, Memory, Reason
from sessions.models import Session
from workspaces.inserting import insert_rows
from workspaces.locks import lock

_BARE = text_of([], left_out=LeftOut(project=10**6))
FRAME_BYTES = len(f"{_BARE}\n\n## Notebook\n\n## Context".encode())
EVERY_TURN = (Reason.NOTEBOOK, Reason.PINNED, Reason.DECISION, Reason.MATCH)


def brief(recipient: Recipient, *, session: Session, task: str) -> tuple[Briefing, str]:
    """Part of starting a run. It comes with its text."""
    is_on = switches.is_on(recipient.project.workspace, recipient.agent)
    briefing = session.briefings.create(
        seed=recipient.seed, guidance=recipient.guidance, memory_was_off=not is_on
    )
    if not is_on:
        return briefing, text_without_memory(closing_of(briefing))
    lock(recipient.project.workspace)
    choice = choose(recipient, task=task)
    left_out = _give(briefing, choice.items, held=[], out_of=choice)
    return briefing, text_of(choice.items, left_out=left_out, closing=closing_of(briefing))


def next_part(
    recipient: Recipient,
    *,
    briefing: Briefing,
    task: str,
    most_bytes: int,
    whole: bool,
    turn: bool = False,
) -> str:
    """Part of a report. Empty when there is nothing to add.

    `whole` is for a start, or a context that was compacted: all that a briefing holds. Otherwise
    it is what has not been given yet, apart from memories that only fill up the room. A `turn` of
    a chat gets all that is new, and again the notebook and the memories that fit its message.
    """
    if whole and recipient.guidance:
        briefing.guidance = recipient.guidance
    closing = closing_of(briefing) if whole else []
    if not switches.is_on(recipient.project.workspace, recipient.agent):
        not_given = Briefing.objects.filter(pk=briefing.pk, given_at=None)
        not_given.update(memory_was_off=True, guidance=briefing.guidance)
        return text_without_memory(closing)
    lock(recipient.project.workspace)
    choice, held = (
        choose(recipient, task=task),
        list(briefing.items.select_related("version", "note")),
    )
    offered = choice.items
    most_bytes -= sum(len(section.encode()) + 2 for section in closing)
    if turn and not whole:
        said = {_wording(item) for item in held}
        offered = [i for i in offered if i.reason in EVERY_TURN or _wording(i) not in said]
    elif not whole:
        known = {_subject(item) for item in held}
        offered = [i for i in offered if i.reason != Reason.RECENT and _subject(i) not in known]

    has_notes = choice.notes or choice.learned
    part = fitting(offered, most_bytes=most_bytes - (NOTES_FRAME_CHARS if has_notes else 0))
    given = {_subject(item) for item in (*held, *part)}
    missed = [item for item in offered if _subject(item) not in given]
    briefing.memory_was_off = False
    briefing.notebook_too_large = _hold_the_notebook(missed)
    _give(briefing, part, held=held, out_of=choice)
    briefing.too_large.add(*Memory.objects.filter(pk__in=_memory_ids(missed)))
    briefing.too_large.remove(*briefing.too_large.filter(pk__in=_memory_ids(part)))
    if not (part or whole):
        return ""
    in_its_context = part if whole else [*held, *part]
    return text_of(part, left_out=choice.left_out(given=in_its_context), closing=closing)


def fitting(items: Sequence[BriefingItem], *, most_bytes: int) -> list[BriefingItem]:
    """Whole items. Memories that only fill up the room give way to the later sections, and a note
    that is too large is named."""
    fit, room = [], most_bytes - FRAME_BYTES
    for item in sorted(items, key=lambda item: item.reason == Reason.RECENT):
        for form in (item, as_named(item)) if item.reason in OF_NOTES else (item,):
            if (size := len(item_text(form).encode()) + 1) <= room:
                fit.append(form)
                room -= size
                break
    return fit


def _give(
    briefing: Briefing, items: Sequence[BriefingItem], *, held: list[BriefingItem], out_of: Choice
) -> LeftOut:
    """Add the items, apart from wordings that it holds, and count what is left."""
    items = [*items, *out_of.lines] if _hold_the_notebook(items) else items
    wordings = {_wording(item) for item in held}
    added = [item for item in items if _wording(item) not in wordings]
    for position, item in enumerate(added, start=len(held)):
        item.briefing, item.position = briefing, position
    insert_rows(added)
    Memory.objects.filter(pk__in=_memory_ids(items)).update(last_given_at=timezone.now())

    left_out = out_of.left_out(given=[*held, *items])
    briefing.project_left_out, briefing.workspace_left_out = left_out.project, left_out.workspace
    briefing.notes_left_out, briefing.lines_left_out = left_out.notes, left_out.lines
    briefing.given_at = briefing.given_at or timezone.now()
    briefing.save()
    return left_out


def _hold_the_notebook(items: Sequence[BriefingItem]) -> bool:
    return any(item.reason == Reason.NOTEBOOK for item in items)


def _memory_ids(items: Sequence[BriefingItem]) -> set[UUID]:
    return {item.version.memory_id for item in items if item.version and item.reason in OF_MEMORY}


def _subject(item: BriefingItem) -> tuple[object, ...]:
    """The same for every version of a memory, and of a note."""
    if item.version:
        return item.reason in OF_MEMORY or section_of(item), item.version.memory_id
    if item.note and item.reason in OF_NOTES:
        return item.reason == Reason.NAMED_NOTE, item.note.note_id
    return item.reason, item.context_id


def _wording(item: BriefingItem) -> tuple[object, ...]:
    return *_subject(item), item.version_id, item.note_id
