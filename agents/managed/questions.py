"""A run's question goes to the lead, and to a person when the lead cannot answer."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import live
from agents.access import require_control
from agents.actions.lifecycle import hold, locked
from agents.actions.messages import send_message
from agents.chat.talking import say
from agents.managed import requests
from agents.managed.answer_notes import note_for, save_answer
from agents.models import Message, Question, Run
from sessions.actions import needs_you
from workspaces.actor import Actor
from workspaces.errors import Conflict, Refusal
from workspaces.text.lines import headline
from workspaces.text.secrets import mask_secrets
from workspaces.validation import checked_text


@transaction.atomic
def ask_question(*, actor: Actor, run: Run, text: str) -> Question:
    require_control(actor, run)
    text = mask_secrets(checked_text(text, what="question", limit=settings.LIMITS.message_chars))
    run = locked(run)
    if again := run.questions.filter(text=text).first():
        return again
    requests.require_room(run)
    question = Question(asker=run, text=text)
    leads = run.project.workspace.agents.startable().filter(is_lead=True)
    if lead := leads.exclude(pk=run.agent_id or 0).first():
        with suppress(Refusal):  # as when the month's budget is spent
            question.request = requests.ask(
                actor=actor, run=run, agent=lead.name, text=text, is_handoff=False
            )
    question.save()
    if question.request is None:
        pass_on(question)
    return question


@transaction.atomic
def answer_as_agent(*, actor: Actor, run: Run, text: str, note: str = "") -> str:
    """Any request. The lead's answer to a question is also saved, and this says where."""
    question = _question_of(actor, run)
    if question and question.passed_on_at:
        raise Conflict("This question has gone to a person.")
    requests.answer(actor=actor, run=run, text=text)
    if question is None or question.answered_at:
        return ""
    question.note_path = note_for(actor, question, named=note)
    _close(question)
    return save_answer(actor, question, text=text)


@transaction.atomic
def decline_question(*, actor: Actor, run: Run, note: str = "") -> None:
    question = _question_of(actor, run)
    if question is None or question.answered_at:
        raise Conflict("No question waits for you. Give any other request to answer_request.")
    question.note_path = note_for(actor, question, named=note)
    pass_on(question)


def pass_on(question: Question) -> None:
    """Part of finding that the lead will not answer."""
    asker = locked(question.asker)
    if question.passed_on_at or asker.is_stopping or not asker.is_under_way:
        return
    question.passed_on_at = timezone.now()
    question.save()
    hold(asker, reason=f"It asks: {headline(question.text, limit=300)}")
    live.announce_change(asker)


@transaction.atomic
def message_run(*, actor: Actor, run: Run, text: str) -> Message:
    """A person's message is also the answer to whatever the run has asked a person."""
    if run.is_managed_chat:
        require_control(actor, run)
        return say(actor=actor, session=run.session, text=text)
    message = send_message(actor=actor, run=run, text=text)
    waiting = list(for_a_person(run)) if run.is_managed and not actor.is_agent else []
    for question in waiting:
        question.note_path = question.note_path or note_for(actor, question)
        _close(question)
        with suppress(Refusal), transaction.atomic():  # the answer must reach the run regardless
            save_answer(actor, question, text=message.text)
    run = locked(run) if waiting else run
    if waiting and run.takes_messages:
        Run.objects.filter(pk=run.pk).update(held_at=None, reason="")
        needs_you.lower_flag(actor=actor, session=run.session)
    return message


def for_a_person(run: Run) -> QuerySet[Question]:
    return run.questions.filter(passed_on_at__isnull=False, answered_at=None)


def _question_of(actor: Actor, run: Run) -> Question | None:
    require_control(actor, run)
    return Question.objects.filter(request__run=locked(run)).first()


def _close(question: Question) -> None:
    question.answered_at = timezone.now()
    question.save()
