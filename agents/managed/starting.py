"""A person, or their agent's token, asks for a managed run."""

from typing import Any

from django.conf import settings
from django.db import transaction

from agents.access import require_starter
from agents.actions.starting import earlier_start, session_for
from agents.chat.queueing import queue_chat
from agents.managed.queueing import KINDS_ON_A_BRANCH, KINDS_ON_A_PULL_REQUEST, queue_run
from agents.models import Pipeline, Run
from agents.models.runs import KINDS_THAT_CHANGE_CODE
from sessions.actions import needs_you
from sessions.actions.work import pull_request_numbered, task_keyed
from sessions.models import EntryKind, PullRequest, RunKind, Session, Task
from sessions.models.work import FINISHED
from sessions.transcripts.cleaning import clean_entry_text
from workspaces.access import agent_named
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Project


@transaction.atomic
def start_managed_run(
    *,
    actor: Actor,
    project: Project,
    kind: str,
    prompt: str = "",
    agent: str = "",
    model: str = "",
    pull_request: int | None = None,
    task: str = "",
    session: str = "",
    private: bool = False,
    seed: str = "",
    reads: PullRequest | None = None,
    idempotency_key: str = "",
) -> tuple[Run, bool]:
    """Queue it, and say whether it is new. A person's request resumes work that was held.

    A chat may have a `seed`, and a pull request whose branch it `reads` without being a run on it.
    """
    require_starter(actor, project)
    limit = settings.LIMITS.entry_chars
    prompt = clean_entry_text(kind=EntryKind.PROMPT, text=prompt.strip(), limit=limit)
    lock(project)
    if earlier := earlier_start(actor, project, idempotency_key):
        return earlier, False

    pull = pull_request_numbered(project, pull_request) if pull_request else None
    if kind == RunKind.QUEUE and not (pull or session):
        pull = _next_approved(project)
    home = session_for(actor, project, named=session, pull_request=pull, private=private)
    about = task_keyed(project, task) if task else home.task
    if about and kind in (RunKind.IMPLEMENT, RunKind.PLAN) and not home.pull_request:
        prompt = _with_task(prompt, about)
    wish: dict[str, Any] = {
        "prompt": prompt,
        "agent": agent_named(project.workspace, agent) if agent else None,
        "model": model,
        "task": about,
        "idempotency_key": idempotency_key,
    }
    if kind == RunKind.CHAT:
        return queue_chat(actor, home, seed=seed, reads=reads, **wish), True
    if seed:
        raise Invalid("Only a managed chat has a seed.", field="seed")
    _require_sense(actor, home, kind=kind, prompt=prompt, task=about)
    run = queue_run(actor, home, kind=kind, **wish)
    _take_on(actor, run)
    return run, True


def _with_task(prompt: str, task: Task) -> str:
    text = "\n\n".join(filter(None, [task.title, task.description]))
    return "\n\n".join(dict.fromkeys(filter(None, [text, prompt])))


def _next_approved(project: Project) -> PullRequest:
    pipelines = Pipeline.objects.filter(pull_request__project=project).exclude(approved_commit="")
    merging = project.runs.under_way().filter(kind=RunKind.QUEUE, pull_request__isnull=False)
    waiting = pipelines.exclude(pull_request__state__in=FINISHED).exclude(
        pull_request__in=merging.values("pull_request")
    )
    for pipeline in waiting.select_related("pull_request").order_by("pull_request__number"):
        if pipeline.is_approved:
            return pipeline.pull_request
    raise Conflict("No approved pull request waits to be merged.", code="not_approved")


def _require_sense(
    actor: Actor, session: Session, *, kind: str, prompt: str, task: Task | None
) -> None:
    pull = session.pull_request
    if kind in KINDS_ON_A_PULL_REQUEST and pull is None:
        raise Invalid(f"A {kind} run needs a pull request.", field="pull_request")
    if kind not in KINDS_ON_A_PULL_REQUEST and not prompt:
        raise Invalid("Say what the agent should do, in a prompt.", field="prompt")
    if kind in KINDS_ON_A_BRANCH and session.private:
        raise Conflict("A run on a branch cannot be private: its pull request is shared.")
    if actor.is_agent and session.shows_needs_you:
        raise Conflict("This work needs a person, who alone can resume it.", code="needs_you")
    if session.runs.queued().filter(kind=kind).exists():
        raise Conflict(f"A {kind} run is already waiting for its turn here.", code="under_way")
    if kind == RunKind.QUEUE:
        pipeline = Pipeline.objects.filter(pull_request=pull).first()
        if not (pipeline and pipeline.is_approved):
            raise Conflict(f"A person has to approve merging {pull} first.", code="not_approved")
    if kind == RunKind.IMPLEMENT and task and not pull:
        others = task.runs.managed().under_way().filter(kind=kind, pull_request=None)
        if others.exists():
            raise Conflict(f"An agent is already working on {task}.", code="under_way")


def _take_on(actor: Actor, run: Run) -> None:
    if run.kind == RunKind.IMPLEMENT and run.task:
        Task.objects.filter(pk=run.task.pk).update(agent=run.agent)
    if run.kind in KINDS_THAT_CHANGE_CODE and run.pull_request:
        Pipeline.objects.update_or_create(
            pull_request=run.pull_request, defaults={"agent": run.agent, "approved_commit": ""}
        )
    if actor.is_agent:
        return
    if run.pull_request and run.kind not in KINDS_ON_A_BRANCH:  # talking about it resumes nothing
        needs_you.lower_flag_of(actor, run.session)
    else:
        needs_you.lower_flag(actor=actor, session=run.session)
        Pipeline.objects.filter(pull_request=run.pull_request).update(revisions=0)
