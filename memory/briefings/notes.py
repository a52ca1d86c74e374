"""Chooses a briefing's Notes section: the agent's own folder and lines, then what is shared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Case, F, Q, Value, When

from memory.briefings.text import NOTES_FRAME_CHARS, item_text
from memory.models import BriefingItem, Note, NoteVersion, Reason, Reference
from memory.models.notes import client_key_of
from memory.notes import paths
from memory.notes.learned import Line
from workspaces.actor import Actor
from workspaces.models import Agent, Project

FOR_NAMES = 600  # of the section's characters, when not all fits
MOST_CONSIDERED = 200
LINE_FRAME_CHARS = len("- [, may be out of date] \n")
REASONS = (Reason.OWN_NOTE, Reason.PROJECT_NOTE, Reason.CLIENT_NOTE, Reason.ROLE_NOTE)


class Offered(NamedTuple):
    pk: UUID
    path: str
    body_chars: int
    rank: int  # its place among REASONS


@dataclass
class Shelf:
    own: list[BriefingItem] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    shared: list[BriefingItem] = field(default_factory=list)
    named: list[BriefingItem] = field(default_factory=list)
    unnamed: int = 0


def shelf_for(
    actor: Actor, project: Project, agent: Agent | None, *, lines: Sequence[Line]
) -> Shelf:
    """Whole notes and whole lines. Lines leave shared notes up to half of what room there is."""
    offered, count = _offered(actor, project, agent)
    room = settings.LIMITS.briefing_notes_chars - NOTES_FRAME_CHARS
    needed = sum(note.body_chars * 1.1 + len(note.path) + 20 for note in offered)
    reserved = FOR_NAMES if offered and needed + sum(map(_size_of, lines)) > room else 0
    items = _items([note for note in offered if note.body_chars <= room])
    sizes = {pk: len(item_text(item)) + 1 for pk, item in items.items()}
    shelf, left = Shelf(), room - reserved

    def fitting(notes: Sequence[Offered]) -> Iterator[BriefingItem]:
        nonlocal left
        for note in notes:
            if sizes.get(note.pk, left + 1) <= left:
                left -= sizes[note.pk]
                yield items[note.pk]

    shelf.own = list(fitting([note for note in offered if note.rank == 0]))
    shared = [note for note in offered if note.rank]
    for_shared = min(sum(sizes.get(note.pk, 0) for note in shared), left // 2)
    for line in lines:
        if _size_of(line) > left - for_shared:
            break
        shelf.lines.append(line)
        left -= _size_of(line)
    shelf.shared = list(fitting(shared))

    given = {item.note.note_id for item in (*shelf.own, *shelf.shared) if item.note}
    left, named = left + reserved, []
    for note in offered:
        if note.pk not in given and (size := len(f"- Not shown: {note.path}\n")) <= left:
            named.append(note)
            left -= size
    shelf.named = [as_named(item) for item in _items(named, with_text=False).values()]
    shelf.unnamed = count - len(given) - len(shelf.named)
    return shelf


def as_named(item: BriefingItem) -> BriefingItem:
    return BriefingItem(reason=Reason.NAMED_NOTE, note=item.note)


def _size_of(line: Line) -> int:
    return len(line.label) + len(line.text) + 4 * line.text.count("\n") + LINE_FRAME_CHARS


def _offered(actor: Actor, project: Project, agent: Agent | None) -> tuple[list[Offered], int]:
    if not actor.is_member(project.workspace_id):
        return [], 0
    shared, client = Q(agent=None), client_key_of(project)
    for_role = Reference.objects.filter(
        kind=Reference.Kind.ROLE, name=paths.key_of(agent.role.strip()) if agent else ""
    )
    matches = [
        Q(agent__in=agent.circle() if agent else []),
        shared & Q(project=project),
        shared & Q(client_key__in=[client] if client else []),
        shared & Q(pk__in=for_role.values("note")),
    ]
    notes = Note.objects.at_home_in(project).filter(
        reduce(or_, matches), is_notebook=False, body_chars__gt=0
    )
    rank = Case(*(When(match, then=Value(n)) for n, match in enumerate(matches)))
    ranked = notes.annotate(rank=rank).order_by(
        "rank", F("project_id").asc(nulls_last=True), "-updated_at"
    )
    offered = [Offered(*row) for row in ranked.values_list(*Offered._fields)[:MOST_CONSIDERED]]
    return offered, notes.count() if len(offered) == MOST_CONSIDERED else len(offered)


def _items(notes: Sequence[Offered], *, with_text: bool = True) -> dict[UUID, BriefingItem]:
    latest = NoteVersion.objects.filter(note__in=[n.pk for n in notes], number=F("note__version"))
    versions = {each.note_id: each for each in (latest if with_text else latest.defer("text"))}
    return {
        note.pk: BriefingItem(reason=REASONS[note.rank], note=versions[note.pk])
        for note in notes
        if note.pk in versions  # a preview holds no lock
    }
