"""One agent's question or handoff to another, and the answer."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction

from agents.access import require_control
from agents.actions.lifecycle import locked
from agents.actions.messages import send_message
from agents.managed.queueing import queue_run
from agents.models import AgentRequest, Run
from sessions.actions.sessions import open_session
from sessions.models import RunKind
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid, Refusal
from workspaces.text.secrets import mask_secrets
from workspaces.validation import checked_text

KINDS_THAT_ASK = (RunKind.IMPLEMENT, RunKind.REVISE)  # an answer asks no one, so nothing loops
ANSWER_CHARS = settings.LIMITS.message_chars - 200  # it travels in a message, after a name


@transaction.atomic
def ask(*, actor: Actor, run: Run, agent: str, text: str, is_handoff: bool) -> AgentRequest:
    """A question is served at once, in a session of its own. A handoff waits for the branch."""
    require_control(actor, run)
    text = mask_secrets(checked_text(text, what="request", limit=settings.LIMITS.task_chars))
    run = locked(run)
    fellows = run.project.workspace.agents.startable().exclude(pk=run.agent_id or 0)
    fellow = fellows.filter(name__iexact=agent).first()
    if fellow is None:
        names = ", ".join(fellows.values_list("name", flat=True)) or "none"
        raise Invalid(f"No fellow agent has that name. Those that can be asked: {names}.")
    if same := run.requests.filter(run__agent=fellow, run__prompt=text, is_handoff=is_handoff):
        return same[0]
    require_room(run)

    for_its_person, session = Actor(run.user, agent_in=run.project), run.session
    if not is_handoff:
        session = open_session(actor=for_its_person, project=run.project, private=session.private)
    serving = queue_run(
        for_its_person, session, kind=RunKind.ANSWER, prompt=text, agent=fellow, task=run.task
    )
    return AgentRequest.objects.create(asker=run, run=serving, is_handoff=is_handoff)


def require_room(run: Run) -> None:
    if run.is_stopping or not run.is_under_way:
        raise Conflict("This run has been stopped.")
    made = run.requests.count() + run.questions.filter(request=None).count()
    if made >= (most := settings.LIMITS.requests_per_run):
        raise Conflict(f"A run makes at most {most} requests. Go on with what you know.")


@transaction.atomic
def answer(*, actor: Actor, run: Run, text: str) -> None:
    require_control(actor, run)
    text = mask_secrets(checked_text(text, what="answer", limit=ANSWER_CHARS))
    request = AgentRequest.objects.filter(run=locked(run)).first()
    if request is None or request.answer not in ("", text):
        raise Conflict("No request waits for an answer from this run.")
    if not request.answer:
        request.answer = text
        request.save(update_fields=["answer"])
        _tell_asker(request, f"The agent {run.agent} answers your question:\n{text}")


def close_request(request: AgentRequest) -> None:
    """Part of ending a question's run. Its asker is not left waiting."""
    if not request.answer:
        name = request.run.agent or "that you asked"
        _tell_asker(request, f"The agent {name} could not answer. Go on with what you know.")


def _tell_asker(request: AgentRequest, text: str) -> None:
    asker = request.asker
    if asker and asker.takes_messages:
        with suppress(Refusal):  # its person has lost their role, which ends that run too
            send_message(actor=Actor(asker.user, agent_in=asker.project), run=asker, text=text)
