"""What clearing data, and erasing a leaked string, do to notes. Callers hold the lock."""

from django.db.models import Q, QuerySet

from memory.models import Note
from memory.notes import paths
from memory.notes.learned import keep_learning_notes
from memory.notes.properties import read_document, with_property
from memory.notes.storing import document_of, index
from sessions.models.entries import ERASED
from workspaces.errors import Invalid
from workspaces.models import Project, Workspace


def clearable_notes(workspace: Workspace, project: Project | None) -> QuerySet[Note]:
    """Not the notebook, and no note that is only there to show learned lines."""
    only_shows_lines = Q(agent__isnull=False, version=1, text="")
    return workspace.notes.filter(project=project, is_notebook=False).exclude(only_shows_lines)


def tidy_after_clearing(workspace: Workspace, project: Project | None) -> None:
    """Folders go with their last note, and learned lines need a note again."""
    keys = workspace.notes.values_list("key", flat=True)
    others = workspace.folders.exclude(project=project).values_list("key", flat=True)
    filled = {folder for key in (*keys, *others) for folder in paths.folders_above(key)}
    for folder in workspace.folders.filter(project=project):
        if folder.key not in filled:
            folder.delete()
    for agent in workspace.agents.filter(shares_memory_with=None):
        keep_learning_notes(agent)


def store_erased(note: Note, text: str) -> None:
    """In place, with no new version. If the mark breaks its properties, they become plain text,
    and those that keep the note private are written anew."""
    if not note.is_notebook:
        before = read_document(note.text)
        try:
            read_document(text)
        except Invalid:
            text = f"{ERASED}\n\n{text}"
        after = read_document(text)
        if note.project and before.project and not after.project:
            text = with_property(text, "project", note.project.slug)
        if before.client and not after.client:
            text = with_property(text, "client", note.client)
    note.text = text
    note.body_chars = len(document_of(note).body.strip())
    note.save(update_fields=["text", "body_chars"])
    note.versions.filter(number=note.version).update(text=text)
    index(note)
