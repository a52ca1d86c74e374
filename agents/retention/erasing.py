"""Removes a leaked string from a workspace's stored transcripts, and from its notes."""

import json
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from agents.models import (
    AgentRequest,
    Check,
    Diff,
    Execution,
    Input,
    Job,
    Message,
    Node,
    Permission,
    ProposedTask,
    Question,
    Run,
    SavedSession,
    Step,
    Workflow,
)
from memory.models import Briefing, Decision, Evidence, Memory, Note, NoteVersion
from memory.notes.actions.scrubbing import store_erased
from sessions import live
from sessions.models import Entry, PullRequest, Review, Session, Task
from sessions.models.entries import ERASED
from sessions.provenance.index import edits_changed
from sessions.search.index import entries_changed
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Project, Workspace
from workspaces.validation import checked_text

SHORTEST = 6  # so that no short word goes everywhere by mistake
ROWS_AT_ONCE = 200


@dataclass
class Erased:
    """Private sessions are erased too, but not counted: a count would let an admin read them."""

    places: int = 0
    still_in_memory: int = 0  # memories, decisions and notes' names, for a person to mend


def erase_text(*, actor: Actor, workspace: Workspace, text: str, dry_run: bool = False) -> Erased:
    """Matches exactly. Erasing again finishes what an interruption left."""
    require_workspace_admin(actor, workspace)
    text = checked_text(text, what="text", limit=settings.LIMITS.message_chars)
    if len(text) < SHORTEST or text in ERASED:
        raise Invalid(f"Give at least {SHORTEST} characters of what leaked.", field="text")
    forms = _forms_of(text)
    if not dry_run:
        journal.record(actor, "text.erased", workspace, workspace_id=workspace.pk)
        # They cannot be searched. Their conversations go on from the transcripts.
        SavedSession.objects.filter(session__project__workspace=workspace).delete()
        _erase_in_options(workspace, forms)

    erased = Erased()
    for project in workspace.projects.select_related("workspace"):
        shown = set(project.sessions.visible_to(actor).values_list("pk", flat=True))
        for rows, fields, session in _places(project):
            found = list(rows.filter(_holding(fields, forms)).values_list("pk", session or "pk"))
            for start in range(0, len(found), ROWS_AT_ONCE):
                batch = dict(found[start : start + ROWS_AT_ONCE])
                held = _erase(project, rows.filter(pk__in=batch), fields, forms, dry_run=dry_run)
                erased.places += sum(not session or batch[pk] in shown for pk in held)
    erased.places += _erase_in_notes(workspace, forms, dry_run=dry_run)
    erased.still_in_memory = _count_in_memory(actor, workspace, text)
    return erased


def _forms_of(text: str) -> set[str]:
    """Steps and titles hold it on one line, and a tool call's arguments as escaped JSON."""
    plain = {text, text.replace("\n", "\r\n"), " ".join(text.split())}
    escaped = (json.dumps(form, ensure_ascii=only) for form in plain for only in (True, False))
    return plain | {form[1:-1] for form in escaped}


def _places(project: Project) -> list[tuple[QuerySet[Any], tuple[str, ...], str]]:
    """Rows, their fields of text, and the way to their session."""
    described = ("title", "description")
    of_a_node = ("command", "prompt", "recall_query", "writeback_text", "output")
    return [
        (Entry.objects.filter(session__project=project), ("text", "tool", "commit"), "session"),
        (Session.objects.filter(project=project), ("title", "first_prompt"), "pk"),
        (Run.objects.filter(project=project), ("prompt", "current_step", "reason"), "session"),
        (Job.objects.filter(run__project=project), ("assignment",), "run__session"),
        (Check.objects.filter(run__project=project), ("command", "output"), "run__session"),
        (AgentRequest.objects.filter(run__project=project), ("answer",), "run__session"),
        (Question.objects.filter(asker__project=project), ("text",), "asker__session"),
        (ProposedTask.objects.filter(run__project=project), described, "run__session"),
        (Permission.objects.filter(run__project=project), ("title",), "run__session"),
        (Execution.objects.filter(project=project), ("text",), "session"),
        (Input.objects.filter(execution__project=project), ("value",), "execution__session"),
        (Node.objects.filter(execution__project=project), of_a_node, "execution__session"),
        (Workflow.objects.filter(project=project), ("text", "description"), ""),
        (Briefing.objects.filter(session__project=project), ("seed",), "session"),
        (Step.objects.filter(run__project=project), ("text",), "run__session"),
        (Message.objects.filter(session__project=project), ("text",), "session"),
        (Memory.objects.filter(session__project=project), ("text",), "session"),
        (Evidence.objects.filter(session__project=project), ("text",), "session"),
        (Evidence.objects.filter(session=None, source__project=project), ("text",), ""),
        (Review.objects.filter(pull_request__project=project), ("text",), ""),
        (PullRequest.objects.filter(project=project), described, ""),
        (Diff.objects.filter(pull_request__project=project), ("text",), ""),
        (Task.objects.filter(project=project), described, ""),
    ]


def _holding(fields: tuple[str, ...], forms: set[str]) -> Q:
    return Q.create([(f"{name}__contains", form) for name in fields for form in forms], Q.OR)


@transaction.atomic
def _erase(
    project: Project,
    rows: QuerySet[Any],
    fields: tuple[str, ...],
    forms: set[str],
    *,
    dry_run: bool,
) -> list[Any]:
    lock(project)
    lock(project.workspace)
    held = [row.pk for row in _rewrite(rows, fields, forms, dry_run=dry_run)]
    if rows.model is Entry and not dry_run:
        entries_changed(held)
        edits_changed(held)
        for session in Session.objects.filter(pk__in=rows.values("session")):
            live.announce_change(session)
    return held


def _erase_in_options(workspace: Workspace, forms: set[str]) -> None:
    """An answer that an agent offers may quote its command: "Always allow curl …"."""
    asked = Permission.objects.filter(run__project__workspace=workspace)
    for pk, options in asked.values_list("pk", "options"):
        erased = [option | {"name": _without(option["name"], forms)} for option in options]
        if erased != options:
            asked.filter(pk=pk).update(options=erased)


@transaction.atomic
def _erase_in_notes(workspace: Workspace, forms: set[str], *, dry_run: bool) -> int:
    """A note counts once, however many of its versions hold it."""
    lock(workspace)
    places: list[tuple[QuerySet[Any], tuple[str, ...]]] = [
        (NoteVersion.objects.filter(note__workspace=workspace), ("text", "path")),
        (workspace.note_changes.all(), ("text",)),
        (workspace.notes.all(), ("text",)),
    ]
    held = (row for place in places for row in _rewrite(*place, forms, dry_run=dry_run))
    return len({row.note_id if isinstance(row, NoteVersion) else row.pk for row in held})


def _rewrite(
    rows: QuerySet[Any], fields: tuple[str, ...], forms: set[str], *, dry_run: bool
) -> list[Any]:
    """The rows that really hold it, since SQLite's search ignores case."""
    held = []
    for row in rows.filter(_holding(fields, forms)):
        values = {name: _without(getattr(row, name), forms) for name in fields}
        if any(value != getattr(row, name) for name, value in values.items()):
            held.append(copy(row))  # deleting a row takes its id
            if not dry_run:
                _store(row, values)
    return held


def _store(row: Any, values: dict[str, str]) -> None:
    if isinstance(row, Memory):  # a summary or a chat message, which only copies the transcript
        row.delete()
    elif isinstance(row, Note):
        store_erased(row, values["text"])
    else:
        marks = {"is_erased": True} if isinstance(row, Entry) else {}
        cut = {name: text[: row._meta.get_field(name).max_length] for name, text in values.items()}
        type(row).objects.filter(pk=row.pk).update(**cut, **marks)


def _without(text: str, forms: set[str]) -> str:
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, ERASED)
    return text


def _count_in_memory(actor: Actor, workspace: Workspace, text: str) -> int:
    memories = workspace.memories.visible_to(actor).filter(session=None, decision=None)
    decisions = Decision.objects.filter(project__workspace=workspace)
    holders: list[QuerySet[Any]] = [
        memories.filter(versions__text__contains=text),
        workspace.notes.filter(path__contains=text),
        workspace.note_changes.waiting().filter(path__contains=text),
        decisions.filter(_holding(("title", "context", "decision", "rationale"), {text})),
    ]
    return sum(rows.distinct().count() for rows in holders)
