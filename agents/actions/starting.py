"""Starts a run: finds its session, composes its briefing and gives it a token."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from agents import live
from agents.access import require_starter
from agents.actions.messages import has_undelivered, take_waiting_messages
from agents.memories.capturing import capture_chat
from agents.models import Run
from agents.models.runs import KINDS_THAT_CHANGE_CODE, KINDS_WITHOUT_A_MODEL
from agents.workflows.guidance import guidance_for
from memory.briefings.choosing import Recipient
from memory.briefings.giving import brief
from memory.briefings.text import briefing_text
from sessions.actions import needs_you
from sessions.actions.entries import opening
from sessions.actions.sessions import open_session, require_active, require_shown
from sessions.actions.work import pull_request_numbered, task_keyed
from sessions.costs import refile_usage
from sessions.models import EntryKind, PullRequest, PullRequestState, Session
from sessions.transcripts.cleaning import clean_entry_text
from workspaces import journal
from workspaces.access import agent_named, one, require_user
from workspaces.actions.tokens import issue_run_token
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Project


@dataclass(frozen=True)
class Started:
    run: Run
    token: str
    briefing: str
    is_new: bool


def start_run(
    *,
    actor: Actor,
    project: Project,
    kind: str,
    prompt: str,
    agent: str = "",
    model: str = "",
    harness: str = "",
    pull_request: int | None = None,
    task: str = "",
    session: str = "",
    private: bool = False,
    idempotency_key: str = "",
) -> Started:
    require_starter(actor, project)
    prompt = clean_entry_text(kind=EntryKind.PROMPT, text=prompt, limit=settings.LIMITS.entry_chars)

    with transaction.atomic():
        lock(project)
        if earlier := earlier_start(actor, project, idempotency_key):
            if earlier.is_managed:  # whose token is its worker's alone
                raise Conflict("This idempotency key belongs to a managed run.")
            text = briefing_text(actor, earlier.briefing)
            return Started(earlier, _new_token(actor, earlier), text, is_new=False)

        identity = agent_named(project.workspace, agent) if agent else None
        pull = pull_request_numbered(project, pull_request) if pull_request else None
        home = session_for(actor, project, named=session, pull_request=pull, private=private)
        about = task_keyed(project, task) if task else home.task
        query = f"{about.title}\n{prompt}" if about and about.title else prompt
        recipient = Recipient(
            actor=actor,
            project=project,
            agent=identity,
            harness=harness,
            guidance=guidance_for(home),
        )
        briefing, text = brief(recipient, session=home, task=query)
        run = begin_run(
            actor,
            home,
            briefing=briefing,
            idempotency_key=idempotency_key,
            agent=identity,
            task=about,
            kind=kind,
            prompt=prompt,
            model=model,
            harness=harness,
        )
        capture_chat(actor, run, text=prompt)
        if not actor.is_agent:  # a person asked for this run, which is what Needs you waits for
            needs_you.lower_flag(actor=actor, session=home)
        return Started(run, _new_token(actor, run), text, is_new=True)


def earlier_start(actor: Actor, project: Project, idempotency_key: str) -> Run | None:
    runs = project.runs.filter(user=actor.user, idempotency_digest=digest(idempotency_key))
    if earlier := runs.first() if idempotency_key else None:
        require_shown(earlier.session)
    return earlier


def begin_run(actor: Actor, session: Session, *, idempotency_key: str, **fields: Any) -> Run:
    """Part of starting a run of any origin: add it to its session, and tell everyone."""
    require_active(session)
    run = session.runs.create(
        project=session.project,
        user=require_user(actor),
        started_by_person=not actor.is_agent,
        pull_request=session.pull_request,
        idempotency_digest=digest(idempotency_key) if idempotency_key else None,
        **fields,
    )
    _enter(run, session)
    if run.kind not in KINDS_WITHOUT_A_MODEL and has_undelivered(run):
        take_waiting_messages(run)
    journal.record(actor, "run.started", run, workspace_id=run.project.workspace_id, kind=run.kind)
    live.announce_change(run)
    return run


def session_for(
    actor: Actor,
    project: Project,
    *,
    pull_request: PullRequest | None,
    named: str = "",
    private: bool = False,
) -> Session:
    """Part of starting a run. `begin_run` saves it."""
    session = _find_session(actor, project, named=named, pull_request=pull_request, private=private)
    if pull_request and session.pull_request != pull_request:
        session.pull_request = pull_request
        refile_usage(session)
    return session


def _find_session(
    actor: Actor, project: Project, *, named: str, pull_request: PullRequest | None, private: bool
) -> Session:
    if named:
        session = one(project.sessions.visible_to(actor), pk=named)
        if pull_request and session.pull_request not in (None, pull_request):
            raise Conflict(f"That session belongs to pull request {session.pull_request}.")
        if private and not session.private:
            raise Conflict("That session is shared, and a run is as private as its session.")
        return session
    if pull_request:
        shared = (
            pull_request.sessions.visible_to(actor).filter(private=private).exclude(run_kinds="")
        )
        if found := shared.order_by(F("archived_at").asc(nulls_first=True), "started_at").first():
            return found
    return open_session(actor=actor, project=project, private=private)


def _enter(run: Run, session: Session) -> None:
    """Bring the session and its pull request up to date with the run that joins them."""
    session.participants.get_or_create(user=run.user)
    session.task = session.task or run.task
    session.first_prompt = session.first_prompt or opening(run.prompt)
    session.run_kinds = " ".join(dict.fromkeys([*session.kinds, run.kind]))
    session.last_activity_at = timezone.now()
    session.save()
    if (pull := session.pull_request) and not session.private:
        pull.task = pull.task or run.task
        is_reopened = run.kind in KINDS_THAT_CHANGE_CODE and pull.state == PullRequestState.READY
        if is_reopened or pull.state == PullRequestState.UNKNOWN:
            pull.state = PullRequestState.DRAFT
        pull.save()


def _new_token(actor: Actor, run: Run) -> str:
    return issue_run_token(
        actor=actor,
        project=run.project,
        agent=run.agent,
        run_id=run.pk,
        session_id=run.session_id,
        run_ended=not run.is_under_way,
    )
