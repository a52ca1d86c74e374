"""What a person is shown when a note changed while they were editing it."""

from dataclasses import dataclass

from memory.models import Note, NoteVersion
from memory.notes.access import history_of
from memory.notes.merging import OURS, Merged, merge
from sessions.transcripts.diffs import DiffLine, diff_lines
from workspaces.actor import Actor
from workspaces.errors import Invalid

YOURS, SAVED = "your text", "saved meanwhile"


@dataclass(frozen=True, kw_only=True)
class Overlap:
    typed: str
    merged: Merged
    latest: NoteVersion | None
    since: list[DiffLine]  # what the others changed
    has_moved: bool


def overlap_of(actor: Actor, note: Note, *, text: str, version: int) -> Overlap:
    history = history_of(actor, note)
    edited = history.filter(number=version).first()
    base, typed = edited.text if edited else "", text.replace("\r\n", "\n")
    return Overlap(
        typed=typed,
        merged=merge(base=base, ours=typed, theirs=note.text, labels=(YOURS, SAVED)),
        latest=history.first(),
        since=list(diff_lines(old=base, new=note.text)) if base != note.text else [],
        has_moved=edited is not None and edited.path not in ("", note.path),
    )


def require_settled(text: str) -> None:
    if (mark := OURS + YOURS) in (lines := text.splitlines()):
        raise Invalid(
            f"Line {lines.index(mark) + 1} still marks a clash. Choose what stays, and remove the "
            "marks.",
            field="text",
        )
