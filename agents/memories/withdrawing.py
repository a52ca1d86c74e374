"""Takes a memory back from the runs that hold it."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from agents import live
from agents.access import can_message
from agents.models import Message, MessageState, Origin, Run
from agents.models.runs import KINDS_WITHOUT_A_MODEL, RunQuerySet
from memory.access import require_reviewer
from memory.actions import rules
from memory.models import Memory, Status, Version
from workspaces.access import require_user
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.text.lines import masked_line


@transaction.atomic
def withdraw(*, actor: Actor, memory: Memory, reason: str = "") -> list[Run]:
    """Mark it stale, and send each run under way that holds it one correction.

    The correction's words are ours, so it reaches runs that this person cannot see or message.
    Their reason goes only where a message of theirs could.
    """
    require_reviewer(actor, memory)
    reason = masked_line(reason, limit=settings.LIMITS.memory_chars)
    for project in _projects_reached(memory):
        lock(project)
    rules.lock_and_reload(memory)
    was_stale = memory.status == Status.STALE
    rules.settle_by_person(memory, Status.STALE)
    rules.store(memory, editor=actor.user)

    holding = _holding(memory)
    visible = set(holding.visible_to(actor).values_list("pk", flat=True))
    corrected = []
    for run in holding.for_display():
        version = _version_held(run, memory)
        if run.sent.filter(withdrawn=version, created_at__gt=memory.verified_at).exists():
            continue
        run.session.messages.create(
            run=run,
            carrier=None if run.lost else run,
            state=MessageState.WAITING if run.lost else MessageState.QUEUED,
            sender=require_user(actor),
            is_correction=True,
            withdrawn=version,
            text=reason if run.pk in visible and can_message(actor, run) else "",
        )
        live.announce_progress(run)
        corrected.append(run)
    if corrected or not was_stale:
        rules.record(actor, "withdrawn", memory, runs=[str(run.pk) for run in corrected])
    return [run for run in corrected if run.pk in visible]


def is_worth_withdrawing(actor: Actor, memory: Memory) -> bool:
    """It is kept, or a run under way holds it and has had no correction."""
    sent = Message.objects.filter(withdrawn__memory=memory, created_at__gt=memory.verified_at)
    uncorrected = _holding(memory).exclude(Exists(sent.filter(run=OuterRef("pk"))))
    return memory.state == Status.KEPT or uncorrected.visible_to(actor).exists()


def _projects_reached(memory: Memory) -> list[Project]:
    return [memory.project] if memory.project else list(memory.workspace.projects.order_by("pk"))


def _holding(memory: Memory) -> RunQuerySet:
    """A harness keeps its context from one attached run to the next. A lost run may come back."""
    told = Run.objects.told(memory)
    earlier = told.filter(origin=Origin.ATTACHED, session=OuterRef("session"))
    holds = Q(pk__in=told) | Q(Exists(earlier), origin=Origin.ATTACHED)
    runs = Run.objects.filter(holds, Q(ended_at=None) | Q(lost=True))
    return runs.exclude(kind__in=KINDS_WITHOUT_A_MODEL)


def _version_held(run: Run, memory: Memory) -> Version:
    runs = Run.objects.filter(pk=run.pk)
    if run.origin == Origin.ATTACHED:  # all of a session's attached runs are its owner's
        runs = run.session.runs.filter(origin=Origin.ATTACHED)
    recalled = memory.recalls.filter(run_id__in=runs.values("pk")).values("version")
    held = Q(given__briefing__in=runs.values("briefing")) | Q(number__in=recalled)
    return memory.versions.filter(held)[0]
