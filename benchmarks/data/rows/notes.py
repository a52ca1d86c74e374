"""Stores the notes of `data.notes` as a save does, with their links and search terms."""

from itertools import cycle

from django.db.models import F

from benchmarks.data.notes import CLIENTS, notes_of
from memory.models import Note
from memory.notes.belonging import of_path
from memory.notes.storing import store
from workspaces.models import User, Workspace


def store_notes(workspace: Workspace, *, count: int) -> None:
    editor = User.objects.get(username="dev")
    workspace.agents.update(role=F("name"))
    for project, client in zip(workspace.projects.order_by("pk"), cycle(CLIENTS)):
        project.client = client
        project.save(update_fields=["client"])
    for path, text in notes_of(count):
        note = Note(workspace=workspace, path=path, text=text, **vars(of_path(workspace, path)))
        store(note, editor=editor)
