"""Queues the run that begins a conversation, or carries one on."""

from django.conf import settings

from agents.chat.transcript import enter
from agents.managed.queueing import queue_run
from agents.memories.capturing import capture_chat
from agents.models import Job, MessageState, Run, Status
from agents.models.runs import HELD
from sessions.actions import needs_you
from sessions.models import EntryKind, PullRequest, RunKind, Session, Task
from workspaces.access import require_person
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.models import Agent
from workspaces.text.secrets import mask_secrets
from workspaces.validation import checked_text


def queue_chat(
    actor: Actor,
    session: Session,
    *,
    prompt: str = "",
    agent: Agent | None = None,
    model: str = "",
    task: Task | None = None,
    seed: str = "",
    reads: PullRequest | None = None,
    idempotency_key: str = "",
) -> Run:
    """Part of an action that has locked the project. Without a prompt, it waits for a message."""
    _require_sense(actor, session, has_words=bool(prompt or seed.strip()))
    if seed.strip():
        require_person(actor)  # it enters a briefing
        limit = settings.LIMITS.seed_chars
        seed = mask_secrets(checked_text(seed, what="seed", limit=limit, field="seed"))
    runs = session.runs.select_related("agent").order_by("started_at")
    agent = agent or _same_agent(runs.exclude(agent=None).last())
    if last := runs.chats().last():
        seed, reads = seed or seed_of(actor, last), reads or last.job.reads
        if not model and last.agent == agent and last.model in last.job.offered_models:
            model = last.model
        _send_again_if_unheard(last)
    _take_up(actor, session)
    run = queue_run(
        actor,
        session,
        kind=RunKind.CHAT,
        prompt=prompt,
        agent=agent,
        model=model,
        task=task,
        seed=seed,
        idempotency_key=idempotency_key,
    )
    Job.objects.filter(run=run).update(reads=reads)
    if prompt:
        enter(actor, run, kind=EntryKind.PROMPT, text=prompt)
        capture_chat(actor, run, text=prompt)
    return run


def _require_sense(actor: Actor, session: Session, *, has_words: bool) -> None:
    if not (has_words or session.entry_count or session.run_kinds):
        raise Invalid("Write a first message.", field="prompt")
    if actor.is_agent and session.shows_needs_you:
        raise Conflict("This work needs a person, who alone can resume it.", code="needs_you")
    others = session.runs.under_way().filter(stop_requested_at=None)
    if other := (others.chats() if has_words else others).first():  # a question can wait its turn
        raise Conflict(
            f"This session's {other.kind} run is under way. Message that run, or wait for its end.",
            code="under_way",
        )


def _send_again_if_unheard(run: Run) -> None:
    """The prompt of a run that ended before its agent did anything waits, like any message."""
    entries = run.session.entries.filter(run_id=run.pk)
    prompt = entries.filter(kind=EntryKind.PROMPT, key=None).first()
    by_the_agent = entries.exclude(kind__in=(EntryKind.PROMPT, EntryKind.EVENT))
    if prompt and run.status != Status.DONE and not by_the_agent.exists():
        message = run.session.messages.create(
            run=run,
            sender=run.user,
            by_agent=not run.started_by_person,
            state=MessageState.WAITING,
            text=prompt.text,
        )
        run.sent.filter(pk=message.pk).update(created_at=run.started_at)  # it keeps its place
        entries.filter(pk=prompt.pk).update(key=message.entry_key)


def _same_agent(run: Run | None) -> Agent | None:
    return run.agent if run and run.agent and run.agent.is_startable else None


def seed_of(actor: Actor, run: Run) -> str:
    may_read = actor.is_member(run.project.workspace_id) or actor.user == run.session.owner
    return run.briefing.seed if may_read else ""


def _take_up(actor: Actor, session: Session) -> None:
    """Talking about a held pull request does not settle it, unless a chat's Stop held it."""
    if actor.is_agent:
        return
    needs_you.lower_flag_of(actor, session)
    if (pull := session.pull_request) and not session.private:
        held = pull.runs.filter(HELD, session__private=False).order_by("started_at").last()
        if held and held.is_managed_chat:
            needs_you.lower_flag_of(actor, pull)
