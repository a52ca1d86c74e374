"""Adds a statement: kept when a person writes it, and otherwise left to the policy and review."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from memory import access, switches
from memory.actions import rules
from memory.actions.sources import (
    Citation,
    FromRun,
    add_source,
    is_in_notebook,
    run_of_token,
    told_as,
)
from memory.models import Kind, Memory, Origin, Status, WriteReceipt
from memory.models.memories import AUTOMATIC, FROM_FILES
from memory.notes.learned import without_prefix
from memory.review.policy import apply_policy
from memory.statements import statement_key
from workspaces.access import require_person
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Agent, Project, Workspace


@dataclass(frozen=True)
class Remembered:
    memory: Memory
    is_new: bool  # as far as the caller may know
    is_visible: bool  # if not, the caller is told the id, and that the statement waits


def remember(
    *,
    actor: Actor,
    workspace: Workspace,
    project: Project | None,
    text: str,
    kind: str = Kind.FACT,
    pinned: bool = False,
    audience: Agent | None = None,
    for_itself: bool = False,
    expires_at: datetime | None = None,
    for_notebook: bool = False,
    idempotency_key: str = "",
    run: FromRun | None = None,
    cited: Citation | None = None,
) -> Remembered:
    access.require_write(actor, workspace, project)
    if pinned:
        require_person(actor)
    run, cited = run or run_of_token(actor), cited or Citation()
    cited = replace(
        cited,
        origin=cited.origin or (Origin.LEARNED if run or actor.is_agent else Origin.PERSON),
        session=run.session if run else cited.session,
    )
    switches.require_capture(workspace, cited.origin, run.agent if run else None)
    text = rules.checked_statement(text)
    if cited.origin == Origin.LEARNED:
        text = without_prefix(text, run.session.project if run else project)
    if for_itself and not (audience := run.agent if run else None):
        raise Invalid("for_itself: Only a run of a named agent has a memory of its own.")
    person = actor.user and actor.user.pk
    key = digest(f"{workspace.pk}/{project and project.pk}/{person}/{idempotency_key}")

    with transaction.atomic():
        lock(workspace)
        if idempotency_key and (earlier := _answered_before(key)):
            return Remembered(earlier, is_new=False, is_visible=access.is_visible(actor, earlier))

        draft = Memory(
            workspace=workspace,
            project=project,
            audience=audience.memory_owner if audience else None,
            origin=cited.origin,
            statement=statement_key(text),
            expires_at=rules.checked_expiry(expires_at),
            for_notebook=for_notebook,
            session=cited.session if cited.origin in AUTOMATIC else None,
        )
        known = rules.twin_of(draft, text)
        if cited.origin != Origin.PERSON:
            _refuse_dismissed(actor, draft)
        if original := _echoed(draft, known, cited, run):
            memory, is_new = original, False
        else:
            is_new = known is None or not _is_known_to(actor, known)
            memory = _store(actor, draft, known, text, kind, pinned=pinned, cited=cited, run=run)
        if idempotency_key:
            WriteReceipt.objects.create(workspace=workspace, digest=key, memory=memory)
        return Remembered(memory, is_new=is_new, is_visible=access.is_visible(actor, memory))


def _refuse_dismissed(actor: Actor, draft: Memory) -> None:
    """A dismissal for the workspace, or for all agents, holds for anything narrower."""
    scopes = Q(project=draft.project)
    if actor.is_member(draft.workspace_id):
        scopes |= Q(project=None)
    dismissed = draft.workspace.memories.filter(statement=draft.statement, status=Status.DISMISSED)
    if dismissed.filter(scopes).for_agent(draft.audience).exists():
        raise Conflict("A reviewer dismissed this statement.", code="dismissed")


def _echoed(
    draft: Memory, known: Memory | None, cited: Citation, run: FromRun | None
) -> Memory | None:
    """The row that a suggestion only repeats, if any. An echo adds no row and no source."""
    statement, session = draft.statement, run.session if run else None
    if draft.project and cited.origin not in (Origin.PERSON, *FROM_FILES):
        is_its_own_line = known and known.for_notebook and known.status == Status.KEPT
        if is_its_own_line:
            return known
        if is_in_notebook(draft.project, session, statement):
            raise Conflict(
                "The notebook says this, or a note said it to this run.", code="in_notebook"
            )
    if session is None or not (told := told_as(session, statement)):
        return None
    # What a workspace says is said for its projects. A project's may still be offered more widely.
    covering = [row for row in told if row and row.project_id in (None, draft.project_id)]
    if original := next(iter(covering), known):
        return original
    if None in told:
        raise Conflict("This session was told that, and it has been forgotten.", code="forgotten")
    return None


def _is_known_to(actor: Actor, memory: Memory) -> bool:
    return access.is_visible(actor, memory) or memory.sources.filter(user=actor.user).exists()


def _store(
    actor: Actor,
    draft: Memory,
    known: Memory | None,
    text: str,
    kind: str,
    *,
    pinned: bool,
    cited: Citation,
    run: FromRun | None,
) -> Memory:
    is_own_write = cited.origin == Origin.PERSON
    if known and known.status == Status.DISMISSED and not actor.is_member(known.workspace_id):
        draft.was_in_notebook = known.was_in_notebook
        known.delete()  # bringing it back would show its history to a non-member
        known = None
    memory = known or draft
    if memory.decision_id:
        return memory

    before = _standing(memory)
    rules.settle_expiry(memory)
    if is_own_write:
        _take_as_written(actor, memory, draft, pinned=pinned)
    else:
        _take_as_suggested(memory, draft)
    is_changed = _standing(memory) != before
    if known is None:
        rules.store(memory, text=text, kind=kind, editor=None)
    elif is_changed or is_own_write:
        rules.store(memory, editor=actor.user if is_own_write else None)

    if add_source(actor, memory, cited=cited, run=run) or is_changed:
        action, run_id = "repeated" if known else "added", run.run_id if run else None
        rules.record(actor, action, memory, status=memory.status, origin=cited.origin, run=run_id)
    if not is_own_write:
        apply_policy(memory, in_live_chat=bool(run and run.in_live_chat and draft.for_notebook))
    return memory


def _standing(memory: Memory) -> tuple[object, ...]:
    named = ("status", "pinned", "kept_by", "flag", "session_id", "expires_at", "for_notebook")
    return tuple(getattr(memory, name) for name in named)


def _take_as_written(actor: Actor, memory: Memory, draft: Memory, *, pinned: bool) -> None:
    """Writing it again is a reviewer's Keep. It does not lift a restriction by accident."""
    is_reviewer = actor.is_member(memory.workspace_id) and memory.status != Status.RESTRICTED
    if memory is draft or is_reviewer or memory.status == Status.KEPT:
        if memory.status != Status.KEPT:
            memory.origin, memory.for_notebook = Origin.PERSON, False
        rules.settle_by_person(memory, Status.KEPT)
        if not memory.for_notebook:
            memory.pinned |= pinned
            memory.expires_at = draft.expires_at or memory.expires_at


def _take_as_suggested(memory: Memory, draft: Memory) -> None:
    if memory is draft:
        rules.set_status(memory, Status.EVIDENCE_ONLY if draft.session_id else Status.CANDIDATE)
    elif memory.session_id and not draft.session_id and not memory.is_reviewed:
        # What was only history is now put forward in its own right.
        memory.session, memory.origin = None, draft.origin
        rules.require_room(memory, memory.status)
        if memory.status == Status.EVIDENCE_ONLY:
            rules.set_status(memory, Status.CANDIDATE)
    if memory.status == Status.CANDIDATE and not (memory.is_reviewed or memory.expires_at):
        memory.for_notebook |= draft.for_notebook


def _answered_before(key: str) -> Memory | None:
    receipt = WriteReceipt.objects.filter(digest=key).select_related("memory").first()
    if receipt and receipt.memory is None:
        raise Conflict("The memory that this key added has been forgotten since.", code="forgotten")
    return receipt.memory if receipt else None
