"""Which agent takes a run, and whether the server could start it."""

from django.conf import settings

from agents import sandbox
from agents.models import Pipeline, RunSettings
from memory.repository.addresses import parse_remote
from memory.repository.reading.git import GitError
from sessions.models import PullRequest, RunKind, Task
from workspaces.errors import Conflict, Invalid
from workspaces.models import Agent, Project


def usual_agent(
    project: Project, *, kind: str, pull: PullRequest | None = None, task: Task | None = None
) -> Agent:
    """For a run that names none."""
    pipeline = Pipeline.objects.filter(pull_request=pull).first() if pull else None
    author = (pipeline and pipeline.agent) or (task and task.agent)
    startable = list(project.workspace.agents.startable())
    lead = next((agent for agent in startable if agent.is_lead), None)
    only = startable[0] if len(startable) == 1 else None
    if kind == RunKind.REVIEW:
        choices = [RunSettings.of(project).reviewer, lead, author, only]
    else:
        choices = [lead, author, only] if kind == RunKind.PLAN else [author, lead, only]
    if agent := next((choice for choice in choices if choice in startable), None):
        return agent
    if startable:
        raise Invalid("Name the agent that should do this.", code="no_agent", field="agent")
    raise Conflict(
        "No agent of this workspace has a harness. A workspace admin chooses one under Agents.",
        code="no_harness",
    )


def require_startable(agent: Agent) -> None:
    if not agent.is_startable:
        raise Conflict(
            f"The agent {agent} has no harness. A workspace admin chooses one under Agents.",
            code="no_harness",
            field="agent",
        )


def remote_problem(project: Project) -> str:
    """As far as can be told without reaching it."""
    if not project.remote:
        return "This project has no remote. Add one in its settings."
    try:
        parse_remote(project.remote, allow_local=settings.ALLOW_LOCAL_REMOTES)
    except GitError as error:
        return str(error)
    return ""


def sandbox_problem() -> str:
    """A worker on another machine finds its own, and fails the run with it."""
    return sandbox.problem() if settings.SANDBOX and settings.RUNS_ARE_HERE else ""


def require_sandbox() -> None:
    if problem := sandbox_problem():
        raise Conflict(problem, code="no_sandbox")
