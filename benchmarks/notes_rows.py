"""Writes the rows of `notes_data`, in a process that has Django set up on its database."""

from itertools import cycle

from django.db import connection, transaction
from django.db.models import F

from benchmarks.notes_data import CLIENTS, notes_of
from memory.models import Note
from memory.notes.belonging import of_path
from memory.notes.storing import store
from sessions.models import Task
from workspaces.models import User, Workspace

TASKS = 200


def store_notes(count: int) -> None:
    workspace, editor = Workspace.objects.get(slug="acme"), User.objects.get(username="dev")
    with transaction.atomic():
        workspace.agents.update(role=F("name"))
        for project, client in zip(workspace.projects.order_by("pk"), cycle(CLIENTS)):
            project.client = client
            project.save(update_fields=["client"])
        web = workspace.projects.get(slug="web")
        for number in range(1, TASKS + 1):
            Task.objects.create(project=web, key=f"WEB-{number}", title=f"Task {number}")
        for path, text in notes_of(count):
            note = Note(workspace=workspace, path=path, text=text, **vars(of_path(workspace, path)))
            store(note, editor=editor)
    if connection.vendor == "postgresql":  # as autovacuum would have
        connection.cursor().execute("VACUUM ANALYZE")
