"""Tasks and pull requests. They live in other systems too, so naming one is what creates it."""

from django.conf import settings
from django.db import transaction

from sessions import live
from sessions.models import PullRequest, Task
from workspaces import journal
from workspaces.access import require_project_writer
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.paging import LARGEST_NUMBER
from workspaces.text.lines import masked_line
from workspaces.validation import apply_changes


def pull_request_numbered(project: Project, number: int) -> PullRequest:
    """Part of an action that has checked the right and locked the project."""
    if not 1 <= number <= LARGEST_NUMBER:
        raise Invalid(f"A pull request's number is from 1 to {LARGEST_NUMBER:,}.")
    return project.pull_requests.get_or_create(number=number)[0]


def set_state(pull_request: PullRequest, state: str) -> None:
    """Part of an action that has checked the right and locked the project."""
    pull_request.state = state
    pull_request.save(update_fields=["state"])
    _announce(pull_request)


def task_keyed(project: Project, key: str) -> Task:
    """Part of an action that has checked the right and locked the project."""
    return project.tasks.get_or_create(key__iexact=key, defaults={"key": key})[0]


@transaction.atomic
def describe_pull_request(
    *,
    actor: Actor,
    project: Project,
    number: int,
    title: str | None = None,
    branch: str | None = None,
    base: str | None = None,
    state: str | None = None,
) -> PullRequest:
    require_project_writer(actor, project)
    lock(project)
    pull_request = pull_request_numbered(project, number)
    title = title and masked_line(title, limit=settings.LIMITS.title_chars)
    if changed := apply_changes(pull_request, title=title, branch=branch, base=base, state=state):
        journal.record(
            actor,
            "pull_request.updated",
            pull_request,
            workspace_id=project.workspace_id,
            changed=changed,
            state=pull_request.state,
        )
        _announce(pull_request)
    return pull_request


def _announce(pull_request: PullRequest) -> None:
    for session in pull_request.sessions.all():
        live.announce_change(session, "sessions", "runs")
