"""What people do in a conversation."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from agents import live
from agents.access import require_control, require_messenger, require_starter
from agents.actions.lifecycle import CHANGING_FIELDS, end, locked
from agents.actions.messages import send_message
from agents.chat.queueing import queue_chat
from agents.chat.transcript import enter
from agents.models import Message, MessageState, Run, Status
from billing.budgets.standing import require_month_left
from sessions.actions.sessions import lock_and_reload, require_active
from sessions.lookup import get_session
from sessions.models import EntryKind, Session
from workspaces import journal
from workspaces.access import agent_named, require_person, require_workspace_role
from workspaces.actor import Actor
from workspaces.errors import Conflict, Forbidden, Invalid, Refusal
from workspaces.roles import WorkspaceRole


def chat_under_way(session: Session) -> Run | None:
    chats = session.runs.chats().under_way().filter(stop_requested_at=None)
    return chats.select_related("project__workspace").first()


@transaction.atomic
def resume(*, actor: Actor, session: Session, agent: str = "") -> Run:
    """The chat that is under way in the session, or else a new one that carries it on."""
    require_starter(actor, session.project)
    lock_and_reload(session)
    require_active(session)
    named = agent_named(session.project.workspace, agent) if agent else None
    return chat_under_way(session) or queue_chat(actor, session, agent=named)


@transaction.atomic
def say(*, actor: Actor, session: Session, text: str) -> Message:
    """The next turn, which resumes a conversation that has no agent at work."""
    if actor.token and actor.token.in_sandbox:  # each turn has a time cap of its own
        raise Forbidden("An agent cannot give itself another turn.")
    lock_and_reload(session)
    run = chat_under_way(session) or resume(actor=actor, session=session)
    message = send_message(actor=actor, run=run, text=text)
    require_month_left(session.project)
    enter(actor, run, kind=EntryKind.PROMPT, text=message.text, key=message.entry_key)
    return message


@transaction.atomic
def end_chat(*, actor: Actor, run: Run) -> None:
    """Between turns all is saved, so it is done. Its worker sees that, and closes the sandbox."""
    require_control(actor, run)
    run = locked(run)
    if not run.is_under_way:
        return
    has_mail = run.carried.filter(state=MessageState.QUEUED, is_correction=False).exists()
    if has_mail or run.is_stopping or not Run.objects.between_turns().filter(pk=run.pk).exists():
        raise Conflict("The agent is at work. Stop it, or wait for its reply.", code="under_way")
    end(actor, run, status=Status.DONE, at=timezone.now())
    run.save(update_fields=CHANGING_FIELDS)
    live.announce_change(run)


@transaction.atomic
def change_model(*, actor: Actor, run: Run, model: str) -> Run:
    """From the next turn on, also if that is another run's."""
    require_person(actor)
    require_messenger(actor, run)
    require_workspace_role(actor, run.project.workspace, WorkspaceRole.MEMBER)
    run = locked(run)
    require_active(run.session)
    if not run.is_managed_chat:
        raise Conflict("Only a managed chat can change its model.", code="not_a_chat")
    if model not in run.job.offered_models:
        raise Invalid("This run's agent does not offer that model.", field="model")
    if not run.is_under_way:
        run = chat_under_way(run.session) or queue_chat(actor, run.session, model=model)
    elif run.model == model:
        return run
    run.model = model
    run.save(update_fields=["model"])
    # Every reader sees the transcript, but only members see models.
    enter(actor, run, kind=EntryKind.EVENT, text=f"{actor.user} changed the model")
    journal.record(actor, "run.model_changed", run, workspace_id=run.project.workspace_id)
    live.announce_change(run)
    return run


def answer_late_message(run: Run) -> None:
    """Part of ending a chat. A message that came as its sandbox was released resumes it."""
    late = run.carried.filter(state=MessageState.WAITING, is_correction=False)
    was_released = run.status == Status.DONE and run.stop_requested_at is None
    if was_released and (message := late.select_related("sender").last()):
        sender = Actor(message.sender, agent_in=run.project if message.by_agent else None)
        with suppress(Refusal):  # the message then shows as waiting
            resume(actor=sender, session=get_session(sender, run.session_id))
