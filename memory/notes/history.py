"""What changed from one version of a note to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from memory.models import Note, NoteVersion
from memory.notes import belonging
from sessions.transcripts.diffs import DiffLine, diff_lines


@dataclass(frozen=True)
class Change:
    version: NoteVersion
    diff: list[DiffLine]
    moved_from: str


def changes_in(versions: Sequence[NoteVersion], *, among: QuerySet[NoteVersion]) -> list[Change]:
    """`among` is the history that the reader may see, since a diff quotes the version before."""
    earlier = among.filter(number__in=[version.number - 1 for version in versions])
    before = {number: rest for number, *rest in earlier.values_list("number", "path", "text")}
    changes = []
    for version in versions:
        path, text = before.get(version.number - 1, ("", ""))
        diff = list(diff_lines(old=text, new=version.text)) if text != version.text else []
        changes.append(Change(version, diff, moved_from=path if path != version.path else ""))
    return changes


def text_to_restore(note: Note, version: NoteVersion) -> str:
    """It stays as private as its folder made it then, and as the note is now."""
    if note.is_notebook:
        return version.text
    place = belonging.of_path(note.workspace, note.path)
    text = belonging.with_ties(version.text, had=belonging.of_version(version), place=place)
    return belonging.with_ties(text, had=note, place=place)
