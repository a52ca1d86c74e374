"""What changed from one version of a note to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from memory.models import Note, NoteVersion
from memory.notes import belonging
from memory.notes.properties import read_document, with_property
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
    """A text from when its folder tied the note down must not publish it where it is now."""
    text = version.text
    if note.is_notebook:
        return text
    place, document = belonging.of_path(note.workspace, note.path), read_document(text)
    if note.project and not (place.project or document.project):
        text = with_property(text, "project", note.project.slug)
    if note.client and not (place.client or document.client):
        text = with_property(text, "client", note.client)
    return text
