"""Adds a managed run to the queue, whoever asked for it."""

from agents.actions.starting import begin_run
from agents.managed.queue import wake_workers
from agents.managed.staffing import remote_problem, require_sandbox, require_startable, usual_agent
from agents.models import Job, Origin, Run, RunSettings
from agents.models.runs import KINDS_WITHOUT_A_MODEL
from agents.workflows.guidance import guidance_for
from billing.budgets.standing import require_month_left
from memory.briefings.choosing import Recipient, Search
from memory.briefings.giving import brief
from sessions.models import PullRequest, RunKind, Session, Task
from workspaces.access import require_project_role
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.models import Agent, Project
from workspaces.roles import ProjectRole

KINDS_ON_A_PULL_REQUEST = (
    *(RunKind.CHECKS, RunKind.REVIEW, RunKind.REVISE),
    *(RunKind.UPDATE, RunKind.QUEUE),
)
KINDS_ON_A_BRANCH = (RunKind.IMPLEMENT, *KINDS_ON_A_PULL_REQUEST)


def queue_run(
    actor: Actor,
    session: Session,
    *,
    kind: str,
    prompt: str = "",
    agent: Agent | None = None,
    model: str = "",
    task: Task | None = None,
    seed: str = "",
    for_node: bool = False,
    search: Search | None = None,
    idempotency_key: str = "",
) -> Run:
    """Part of an action that has locked the project. The run acts for the actor's person."""
    project, pull, task = session.project, session.pull_request, task or session.task
    require_project_role(actor, project, ProjectRole.WRITE)
    if kind not in KINDS_WITHOUT_A_MODEL:  # the others cost nothing
        require_month_left(project)
    if kind in KINDS_ON_A_BRANCH and not for_node:
        _require_repository(project, kind=kind, pull=pull)
    require_sandbox()
    if kind in KINDS_WITHOUT_A_MODEL:
        agent, model, briefing = None, "", session.briefings.create()
    else:
        agent = agent or usual_agent(project, kind=kind, pull=pull, task=task)
        require_startable(agent)
        # The person's own reach, as a run that queues another is confined to its project.
        reader = Actor(actor.user) if actor.confined_to else actor
        recipient = Recipient(
            actor=reader,
            project=project,
            agent=agent,
            seed=seed,
            guidance=guidance_for(session),
            search=search,
        )
        if kind == RunKind.CHAT and not prompt:  # it is given with the first message
            briefing = session.briefings.create(seed=seed)
        else:
            query = _query(prompt, task=task, pull=pull)
            briefing, _ = brief(recipient, session=session, task=query)
        model = model or agent.model
    run = begin_run(
        actor,
        session,
        origin=Origin.MANAGED,
        briefing=briefing,
        idempotency_key=idempotency_key,
        kind=kind,
        agent=agent,
        model=model,
        task=task,
        prompt=prompt or _heading(kind, pull=pull),
    )
    Job.objects.create(run=run)
    wake_workers()
    return run


def _require_repository(project: Project, *, kind: str, pull: PullRequest | None) -> None:
    if problem := remote_problem(project):
        raise Conflict(problem, code="no_remote")
    if pull and not pull.is_open:
        raise Conflict(f"Pull request {pull} is {pull.state}.", code="finished")
    if pull and not pull.branch and (pull.url or kind != RunKind.IMPLEMENT):
        raise Conflict(
            f"Watchkeep knows no branch of pull request {pull} in this repository.",
            code="no_branch",
        )
    if kind == RunKind.CHECKS and not RunSettings.of(project).checks:
        raise Conflict(
            "This project has no checks. Add its commands under Settings, Runs.", code="no_checks"
        )


def _query(prompt: str, *, task: Task | None, pull: PullRequest | None) -> str:
    """What memory is recalled by."""
    parts = [task.title, task.description] if task else [pull.title] if pull else []
    return "\n".join([*(part for part in parts if part not in prompt), prompt])


def _heading(kind: str, *, pull: PullRequest | None) -> str:
    verb = {RunKind.CHECKS: "Check", RunKind.QUEUE: "Merge"}.get(RunKind(kind), kind.capitalize())
    if pull is None or kind == RunKind.CHAT:
        return ""
    return f"{verb} {pull}: {pull.title}".removesuffix(": ")
