"""What every write of memory obeys. Callers hold the workspace's lock."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone

from memory.models import Memory, Status
from memory.models.memories import CAN_EXPIRE, MemoryQuerySet
from memory.notes import notebook
from memory.notes.learned import show_in_notes
from memory.statements import statement_key
from workspaces import journal
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid, NotFound
from workspaces.locks import lock
from workspaces.models import Project, User
from workspaces.validation import checked_text, refuse_secrets


def checked_statement(text: str) -> str:
    text = checked_text(text, what="memory", limit=settings.LIMITS.memory_chars)
    refuse_secrets(text, field="text")
    return text


def checked_expiry(moment: datetime | None) -> datetime | None:
    if moment and moment <= timezone.now():
        raise Invalid("The expiry date is in the past.", field="expires_at")
    return moment


def lock_and_reload(memory: Memory) -> None:
    lock(memory.workspace)
    try:
        memory.refresh_from_db()
    except Memory.DoesNotExist:
        raise NotFound("This memory has just been forgotten.") from None
    if memory.decision:
        raise Conflict(
            f"This is decision {memory.decision.number}. Change it in the decision log.",
            code="is_decision",
        )
    settle_expiry(memory)


def settle_expiry(memory: Memory) -> None:
    if memory.is_expired and memory.status in CAN_EXPIRE:
        set_status(memory, Status.STALE)


def same_scope(memory: Memory) -> MemoryQuerySet:
    return Memory.objects.filter(workspace=memory.workspace_id, project=memory.project_id)


def twin_of(memory: Memory, text: str) -> Memory | None:
    """Another row of the same scope and audience that makes this statement."""
    twins = same_scope(memory).filter(audience=memory.audience_id, statement=statement_key(text))
    return twins.exclude(pk=memory.pk).first()


def set_status(memory: Memory, status: str) -> None:
    if status != memory.status:
        require_room(memory, status)
    memory.status, memory.kept_by = status, ""
    memory.pinned &= status == Status.KEPT


def require_room(memory: Memory, status: str) -> None:
    """A full scope refuses, and evicts nothing. Decisions, summaries and chat do not count."""
    if status not in (Status.KEPT, Status.CANDIDATE) or memory.session_id or memory.decision_id:
        return
    limit = settings.LIMITS.memories_per_scope
    counted = same_scope(memory).filter(session=None, decision=None).exclude(pk=memory.pk)
    if counted.having(status).count() >= limit:
        what = "kept memories. Forget" if status == Status.KEPT else "candidates. Review"
        raise Conflict(
            f"This {memory.scope} is full: the limit is {limit:,} {what} some first.", code="full"
        )


def settle_by_person(memory: Memory, status: str) -> None:
    """A person's word. It answers a flag, and the policy leaves the memory alone from now on."""
    if status == Status.KEPT and memory.session_id:
        memory.session = None  # it now outlives its session, and counts
        require_room(memory, status)
    set_status(memory, status)
    memory.is_reviewed, memory.flag, memory.before_verdict = True, "", None
    if status == Status.KEPT:
        memory.verified_at = timezone.now()
    if memory.is_expired and status != Status.STALE:
        memory.expires_at = None


def store(
    memory: Memory, *, text: str | None = None, kind: str | None = None, editor: User | None
) -> None:
    """Save the memory, with a new version if its words or kind changed."""
    text, kind = text or memory.text, kind or memory.kind
    is_new, is_new_version = not memory.version, (text, kind) != (memory.text, memory.kind)
    if is_new_version:
        memory.text, memory.kind, memory.statement = text, kind, statement_key(text)
        memory.version += 1
        memory.verified_at = timezone.now()
    if memory.for_notebook and memory.project:
        _keep_notebook_in_step(memory, memory.project, editor=editor)
    memory.save()
    if is_new_version:
        memory.versions.create(number=memory.version, text=text, kind=kind, editor=editor)
    if not is_new:
        show_in_notes(memory)


def record(actor: Actor, action: str, memory: Memory, **details: Any) -> None:
    journal.record(actor, f"memory.{action}", memory, workspace_id=memory.workspace_id, **details)


def _keep_notebook_in_step(memory: Memory, project: Project, *, editor: User | None) -> None:
    stored = Memory.objects.filter(pk=memory.pk, status=Status.KEPT)
    before = stored.values_list("statement", flat=True).first()
    after = memory.statement if memory.status == Status.KEPT else None
    if before == after:
        return
    memory.was_in_notebook = True
    note = notebook.notebook_of(project)
    text = notebook.without_line(note.text, before) if before else note.text
    author = memory.sources.select_related("agent").first()
    notebook.write(
        note,
        notebook.with_line(text, memory.text) if after else text,
        editor=editor,
        agent=author.agent if author and after else None,
    )
