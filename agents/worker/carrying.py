"""Carries one claimed run from its start to its last report."""

import logging
import threading
from contextlib import suppress

from agents.acp.errors import AgentError, UnknownModel
from agents.github.pulls import GitHubError
from agents.managed.claiming import Claim, fail_run
from agents.managed.following import WRITERS
from agents.managed.outcomes import note_job
from agents.models import Run, RunSettings, Status
from agents.sandbox import SandboxError
from agents.worker.endings import CodeAtFault, Failed, Stopped
from agents.worker.kinds import KINDS
from agents.worker.reporter import Reporter
from agents.worker.watch import Watch
from agents.worker.work import Work
from memory.repository.reading.git import GitError
from workspaces.access import require_project_role
from workspaces.actor import SYSTEM, Actor
from workspaces.environment import Environment, environment_for
from workspaces.errors import NotFound, Refusal
from workspaces.roles import ProjectRole

EXPLAINED = (Failed, AgentError, GitError, GitHubError, SandboxError, Refusal)
UNEXPLAINED = "Watchkeep itself failed. The server's log has the cause."
NO_SUCH_MODEL = "The agent does not offer this run's model. Its Test button lists those it does."

logger = logging.getLogger(__name__)


def carry_out(claim: Claim, *, shutdown: threading.Event) -> None:
    reason = UNEXPLAINED
    try:
        with (
            Watch(claim.run, shutdown=shutdown) as watch,
            Reporter(claim, interrupt=watch.interrupt) as reporter,
        ):
            # Its sandboxes are empty by now, so `stopped` is true when it is reported.
            ending = _ending_of(claim, watch=watch, reporter=reporter)
            reporter.finish(**ending)
            reason = ending.get("reason", "Its end could not be reported.")
    finally:
        with suppress(NotFound):  # it was deleted
            fail_run(actor=SYSTEM, run=claim.run, reason=reason)  # unless it has ended


def _ending_of(claim: Claim, *, watch: Watch, reporter: Reporter) -> dict[str, str]:
    run, work = claim.run, None
    try:
        require_project_role(Actor(run.user), run.project, ProjectRole.WRITE)
        work = Work(
            run=run,
            rules=RunSettings.of(run.project),
            environment=_environment_of(run),
            agent_token=claim.agent_token,
            watch=watch,
            reporter=reporter,
        )
        return {"status": Status.DONE, "summary": KINDS[run.kind](work)}
    except Stopped:
        return {"status": Status.STOPPED}
    except UnknownModel:  # every reader sees the reason, but only members see models
        return {"status": Status.FAILED, "reason": NO_SUCH_MODEL}
    except EXPLAINED as error:
        note_job(run, code_at_fault=isinstance(error, CodeAtFault))
        return {"status": Status.FAILED, "reason": work.mask(str(error)) if work else str(error)}
    except Exception:
        logger.exception("Run %s failed.", run.pk)
        return {"status": Status.FAILED, "reason": UNEXPLAINED}


def _environment_of(run: Run) -> Environment:
    """A branch's code runs with the secrets, so it gets no more than its least trusted author."""
    workspace = run.project.workspace
    asker = Run.objects.filter(requests__run=run).first()
    pull = (asker or run).pull_request or run.job.reads
    written = pull.runs.filter(kind__in=WRITERS) if pull else Run.objects.none()
    by_outsider = written.exclude(user__memberships__workspace=workspace).first()
    return environment_for(workspace=workspace, project=run.project, user=(by_outsider or run).user)
