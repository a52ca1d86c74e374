"""A person's edits of the notebook. An agent's line is a memory: see `remember`."""

from django.conf import settings
from django.db import transaction

from memory.actions import rules
from memory.models import Note, Status
from memory.notebook.access import history_of, require_notebook_editor
from memory.notes import notebook
from workspaces import journal
from workspaces.access import one
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.validation import checked_text, refuse_secrets


def edit_notebook(*, actor: Actor, project: Project, text: str, version: int | None = None) -> Note:
    """`version` is the one that was edited. Without it, whatever is there is replaced."""
    require_notebook_editor(actor, project)
    text = _checked(text)
    with transaction.atomic():
        lock(project.workspace)
        note = notebook.notebook_of(project)
        if version not in (None, note.version) and text != note.text:
            raise Conflict(
                f"The notebook is at version {note.version}, and this edit is of version "
                f"{version}. Nothing was saved.",
                code="old_version",
            )
        _save(actor, project, note, text)
    return note


def restore_notebook(*, actor: Actor, project: Project, number: int, version: int | None) -> Note:
    require_notebook_editor(actor, project)
    earlier = one(history_of(actor, project), number=number)
    return edit_notebook(actor=actor, project=project, text=earlier.text, version=version)


def add_to_notebook(*, actor: Actor, project: Project, text: str) -> Note:
    """At the end, unless the notebook says it already."""
    require_notebook_editor(actor, project)
    text = checked_text(text, what="text", limit=settings.LIMITS.notebook_chars)
    refuse_secrets(text, field="text")
    with transaction.atomic():
        lock(project.workspace)
        note = notebook.notebook_of(project)
        _save(actor, project, note, notebook.with_passage(note.text, text))
    return note


def _checked(text: str) -> str:
    """Spaces at either end stay, since Markdown gives them meaning."""
    if not text.strip():
        return ""
    text, limit = text.replace("\r\n", "\n"), settings.LIMITS.notebook_chars
    if len(text) > limit:
        raise Invalid(
            f"The notebook has {len(text):,} characters. The limit is {limit:,}, because every "
            "run is given all of it.",
            code="too_long",
            field="text",
        )
    refuse_secrets(text, field="text")
    return text


def _save(actor: Actor, project: Project, note: Note, text: str) -> None:
    if text == note.text:
        return
    notebook.write(note, text, editor=actor.user)
    journal.record(
        actor, "notebook.edited", note, workspace_id=note.workspace_id, version=note.version
    )
    lines = project.memories.filter(for_notebook=True, status=Status.KEPT)
    for dropped in lines.exclude(statement__in=notebook.statements_in(text)):
        rules.settle_by_person(dropped, Status.DISMISSED)
        dropped.save()  # not `rules.store`, which would write the notebook again
        rules.record(actor, "line_removed", dropped, version=note.version)
