"""Deletes a project's data, or a workspace's memory, for good.

Each batch is a transaction with its own journal entry, so that runs go on reporting meanwhile.
A clearing that was cut short is finished by asking again.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from agents.data.selection import Clearing, Part
from agents.models import Run
from agents.retention.cleanup import SESSIONS_AT_ONCE
from agents.retention.deleting import delete_sessions
from memory.actions.changes import forget
from memory.models import Memory, Repository
from memory.notes import notebook
from memory.notes.actions.scrubbing import tidy_after_clearing
from sessions.models import Session
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Project

ROWS_AT_ONCE = 200

Counts = dict[str, int]


def preview(*, actor: Actor, clearing: Clearing) -> Counts:
    require_workspace_admin(actor, clearing.workspace)
    return {name: rows.count() for name, rows in clearing.rows().items()}


def clear(*, actor: Actor, clearing: Clearing) -> Counts:
    """Return how much went, as `preview` counts it."""
    require_workspace_admin(actor, clearing.workspace)
    gone = Counter(dict.fromkeys(clearing.rows(), 0))
    steps: list[Callable[[], Counts]] = [
        lambda: _clear_notebook(actor, clearing),
        lambda: {"memories": forget_batch(actor, clearing.memories())},
        lambda: _reopen_repository(clearing),
        lambda: {"note_changes": _delete_batch(clearing.note_changes())},
        lambda: {"notes": _delete_batch(clearing.notes())},
        lambda: _tidy_notes(clearing),
        lambda: {"summaries": forget_batch(actor, clearing.summaries())},
        lambda: {"decisions": _delete_batch(clearing.decisions())},
        lambda: _clear_sessions(clearing),
        lambda: {"tasks": _delete_batch(clearing.tasks())},
    ]
    for step in steps:
        while counts := _one_batch(actor, clearing, step):
            gone.update(counts)
    if clearing.project:
        announce_removal(clearing.project)
    return dict(gone)


def forget_batch(actor: Actor, memories: QuerySet[Memory]) -> int:
    """Part of a deletion. Lines that are in the notebook, or in its history, are taken out."""
    batch = Memory.objects.filter(pk__in=_first_ids(memories, ROWS_AT_ONCE))
    count = batch.count()
    for line in batch.filter(was_in_notebook=True):
        forget(actor=actor, memory=line)
    batch.delete()
    return count


def first_sessions(sessions: QuerySet[Session]) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=_first_ids(sessions, SESSIONS_AT_ONCE))


def announce_removal(project: Project) -> None:
    broadcast.changed(project.pk, "runs", "sessions")


@transaction.atomic
def _one_batch(actor: Actor, clearing: Clearing, step: Callable[[], Counts]) -> Counts:
    workspace, project = clearing.workspace, clearing.project
    if project:
        lock(project)
    lock(workspace)
    counts = {name: count for name, count in step().items() if count}
    if counts:
        target = project or workspace
        journal.record(actor, "data.cleared", target, workspace_id=workspace.pk, **counts)
    return counts


def _clear_notebook(actor: Actor, clearing: Clearing) -> Counts:
    """It stays, empty and at a new version, so that an open editor conflicts."""
    if clearing.project is None or Part.NOTEBOOK not in clearing.parts:
        return {}
    lines = clearing.memories().filter(for_notebook=True)
    counts = {"notebook_versions": clearing.notebook_versions().count(), "memories": lines.count()}
    lines.delete()
    clearing.spared().update(for_notebook=False)
    note = notebook.notebook_of(clearing.project)
    notebook.write(note, "", editor=actor.user)
    note.versions.filter(number__lt=note.version).delete()
    return counts


def _reopen_repository(clearing: Clearing) -> Counts:
    """Or what its files say would count as forgotten, and never be offered again."""
    if Part.MEMORY in clearing.parts:
        Repository.objects.filter(project=clearing.project).update(captured={}, raised={})
    return {}


def _tidy_notes(clearing: Clearing) -> Counts:
    if Part.NOTES in clearing.parts:
        tidy_after_clearing(clearing.workspace, clearing.project)
    return {}


def _clear_sessions(clearing: Clearing) -> Counts:
    # What a run recorded is found through that run, so it goes first.
    recorded = clearing.sessions().filter(run_kinds="")
    for sessions in (recorded, clearing.sessions()):
        if batch := first_sessions(sessions):
            runs = Run.objects.filter(session__in=batch).count()
            return {"sessions": _delete_sparing(clearing, batch), "runs": runs}
    return {"chats": _delete_sparing(clearing, first_sessions(clearing.chats()))}


def _delete_sparing(clearing: Clearing, sessions: QuerySet[Session]) -> int:
    count = len(sessions)
    clearing.spared().filter(session__in=sessions).update(session=None)
    delete_sessions(sessions)
    return count


def _delete_batch(rows: QuerySet[Any]) -> int:
    ids = _first_ids(rows, ROWS_AT_ONCE)
    rows.filter(pk__in=ids).delete()
    return len(ids)


def _first_ids(rows: QuerySet[Any], most: int) -> list[Any]:
    return list(rows.order_by().values_list("pk", flat=True)[:most])
