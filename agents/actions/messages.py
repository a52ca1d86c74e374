"""Messages to a run. One is delivered when the run's side confirms it, and is never dropped."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import live
from agents.access import can_message, require_messenger
from agents.actions.lifecycle import locked
from agents.memories.capturing import capture_chat
from agents.models import Message, MessageState, Run
from sessions.actions.sessions import require_active
from sessions.models import Harness
from workspaces import journal
from workspaces.access import require_user
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.prepared import prepared
from workspaces.text.secrets import mask_secrets
from workspaces.validation import checked_text

CODEX_BYTES = 9_000  # of a message with its lines quoted, in UTF-8


@transaction.atomic
def send_message(*, actor: Actor, run: Run, text: str) -> Message:
    require_messenger(actor, run)
    text = checked_text(text, what="message", limit=settings.LIMITS.message_chars)
    if run.harness == Harness.CODEX and len(text.encode()) + 2 * text.count("\n") > CODEX_BYTES:
        raise Invalid(
            "Codex would cut this message. Send it in two parts.", code="too_long", field="text"
        )
    run = locked(run)
    require_active(run.session)
    message = run.session.messages.create(
        run=run,
        carrier=run if run.takes_messages else None,
        state=MessageState.QUEUED if run.takes_messages else MessageState.WAITING,
        sender=require_user(actor),
        by_agent=actor.is_agent,
        text=mask_secrets(text),
    )
    journal.record(
        actor, "message.sent", message, workspace_id=run.project.workspace_id, run=run.pk
    )
    capture_chat(actor, run, text=message.text)
    live.announce_progress(run)
    return message


def has_undelivered(run: Run) -> bool:
    """Whether its session has, which spares most starts and reports the queries below."""
    return bool(_first_undelivered(session=run.session_id))


@prepared
def _first_undelivered(*, session: UUID) -> QuerySet[Message, UUID]:
    undelivered = Message.objects.filter(session=session, delivered_at=None)
    return undelivered.order_by().values_list("pk", flat=True)[:1]


def take_waiting_messages(run: Run) -> bool:
    """Part of a start or a report: queue what earlier runs of the session left undelivered.

    That includes a lost run's own, when it comes back. A sender who could not message this
    run directly does not reach it this way either.
    """
    waiting = run.session.messages.filter(
        state=MessageState.WAITING, run__started_at__lte=run.started_at
    )
    taken = [
        message.pk
        for message in waiting.select_related("sender")
        if _is_only_a_correction(message, run) or can_message(Actor(message.sender), run)
    ]
    return bool(taken) and bool(
        Message.objects.filter(pk__in=taken).update(state=MessageState.QUEUED, carrier=run)
    )


def _is_only_a_correction(message: Message, run: Run) -> bool:
    return message.is_correction and not message.text and message.run.user_id == run.user_id


def confirm_delivery(run: Run, message_ids: Sequence[str]) -> None:
    """Part of a report. An id that was not offered to this run confirms nothing."""
    if not message_ids:
        return
    ids = []
    for message_id in message_ids:
        with suppress(ValueError):
            ids.append(UUID(message_id))
    undelivered = run.carried.filter(pk__in=ids, delivered_at=None)
    undelivered.update(state=MessageState.DELIVERED, delivered_at=timezone.now())


def queued_for(run: Run) -> list[Message]:
    queued = run.carried.filter(state=MessageState.QUEUED).select_related("sender", "withdrawn")
    messages = list(queued)
    for message in messages:  # only the person whose run was told the words is told them again
        message.may_quote = message.is_correction and message.run.user_id == run.user_id
    return messages
