"""An issue on GitHub is a task here."""

from django.db import transaction
from django.utils import timezone

from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError
from agents.models import GitHubConnection, GitHubIssue
from sessions.actions.work import task_keyed
from sessions.models import Task
from workspaces import journal
from workspaces.actor import SYSTEM
from workspaces.live import broadcast
from workspaces.locks import lock


def key_of(number: int) -> str:
    return f"#{number}"


def hear_of_issue(github: Client, told: shapes.Issue, *, is_gone: bool = False) -> None:
    """Two changes in one second have no order, so then GitHub is asked."""
    known = github.connection.issues.filter(task__key=key_of(told.number))
    if not is_gone and known.filter(updated_at=told.updated_at).exists():
        try:
            told = github.get(shapes.Issue, f"issues/{told.number}")
        except GitHubError as error:
            if not error.is_missing:
                raise
            is_gone = True
    if is_gone:  # deleted, or moved to another repository: its runs keep their task
        moment = max(timezone.now(), told.updated_at)
        told = told.model_copy(update={"state": "closed", "updated_at": moment})
    if not is_gone or known.exists():
        take_issue(github.connection, told)


@transaction.atomic
def take_issue(connection: GitHubConnection, told: shapes.Issue) -> Task:
    project = connection.project
    lock(project)
    task = task_keyed(project, key_of(told.number))
    mirror, _ = GitHubIssue.objects.get_or_create(task=task, defaults={"connection": connection})
    if mirror.updated_at and told.updated_at < mirror.updated_at:
        return task
    values: dict[str, object] = {
        "title": told.title,
        "description": told.body,
        "url": told.html_url,
    }
    if told.is_closed != mirror.is_closed:  # or an edit there would undo a person's Done here
        closed_at = task.done_at or told.closed_at or timezone.now()
        values["done_at"] = closed_at if told.is_closed else None
    mirror.updated_at, mirror.is_closed = told.updated_at, told.is_closed
    mirror.save()
    if changed := [name for name, value in values.items() if getattr(task, name) != value]:
        vars(task).update(values)
        task.save(update_fields=changed)
        workspace_id = project.workspace_id
        journal.record(SYSTEM, "task.updated", task, workspace_id=workspace_id, changed=changed)
        broadcast.to_project(project.pk, lambda for_members: {"topics": ["runs"]})
    return task
