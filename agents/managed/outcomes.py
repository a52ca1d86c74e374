"""What a worker found in the repository or did to it. The rest it reports through the API."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from agents.actions.lifecycle import locked
from agents.actions.reviews import record_merge
from agents.managed.verdicts import wind_up
from agents.models import Diff, Job, Pipeline, Run
from memory.repository.queueing import queue_read
from sessions.actions.work import pull_request_numbered
from sessions.costs import refile_usage
from sessions.models import PullRequest, PullRequestState
from workspaces import journal
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.text.lines import headline, masked_line
from workspaces.text.secrets import mask_and_cut


@dataclass(frozen=True, kw_only=True)
class Branch:
    """As the remote has it."""

    name: str
    base: str
    head: str
    diff: str
    files: list[dict[str, Any]]
    is_cut: bool


def note_job(run: Run, **facts: Any) -> None:
    Job.objects.filter(run=run).update(**facts)


@transaction.atomic
def note_models(run: Run, *, current: str, offered: Sequence[str]) -> None:
    """Under the lock, as a report saves the model too. A person's choice meanwhile stands."""
    lock(run.project)
    note_job(run, offered_models=offered)
    Run.objects.filter(pk=run.pk, model=run.model).update(model=current)


def title_for(run: Run) -> str:
    title = (run.task and run.task.title) or headline(run.prompt)
    return masked_line(title, limit=settings.LIMITS.title_chars)


@transaction.atomic
def open_pull_request(
    run: Run, *, description: str, number: int | None = None, url: str = ""
) -> PullRequest:
    """Under GitHub's number, whose webhook may have been quicker, or else under the next one."""
    session, project = locked(run).session, run.project
    highest = project.pull_requests.aggregate(highest=Max("number"))["highest"] or 0
    pull = pull_request_numbered(project, number or highest + 1)
    pull.title, pull.url, pull.task = title_for(run), url, run.task
    pull.description = mask_and_cut(description, limit=settings.LIMITS.review_chars)
    pull.state = PullRequestState.DRAFT
    pull.needs_you = session.needs_you  # a Stop that came while the push was under way
    pull.save()
    Pipeline.objects.update_or_create(pull_request=pull, defaults={"agent": run.agent})
    session.pull_request = run.pull_request = pull
    session.save(update_fields=["pull_request"])
    session.runs.under_way().update(pull_request=pull)
    refile_usage(session)
    journal.record(SYSTEM, "pull_request.opened", pull, workspace_id=project.workspace_id)
    return pull


@transaction.atomic
def describe_branch(pull: PullRequest, branch: Branch) -> None:
    lock(pull.project)
    pull.branch, pull.base, pull.head = branch.name, branch.base, branch.head
    pull.save(update_fields=["branch", "base", "head"])
    seen = {"head": branch.head, "text": branch.diff, "files": branch.files}
    Diff.objects.update_or_create(pull_request=pull, defaults=seen | {"is_cut": branch.is_cut})


@transaction.atomic
def note_merge(run: Run, pull: PullRequest) -> None:
    """The merge is the approver's, for whom a queue run acts."""
    approver, project = Actor(run.user), run.project
    merged = record_merge(
        actor=approver, project=project, number=pull.number, description=pull.description
    )
    wind_up(approver, merged)
    with suppress(Conflict):  # memory is off
        queue_read(actor=SYSTEM, project=project)
