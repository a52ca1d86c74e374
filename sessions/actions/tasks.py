"""Writing tasks. A run that names a key makes an untitled one, which these can fill in."""

import re
from itertools import count

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from sessions.models import Task
from sessions.models.work import validate_task_key
from workspaces import journal
from workspaces.access import one, require_person, require_project_role, require_user
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict, Forbidden, Invalid
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.roles import ProjectRole
from workspaces.text.lines import masked_line
from workspaces.text.secrets import mask_secrets
from workspaces.validation import apply_changes, checked_text, optional_text, refuse_secrets

PREFIX_CHARS = 20


def require_task_writer(actor: Actor, project: Project) -> None:
    require_project_role(actor, project, ProjectRole.WRITE)
    if actor.run_id:  # a task's text is the prompt of other runs
        raise Forbidden("A run's token cannot write tasks. Use an agent or personal token.")


@transaction.atomic
def create_task(
    *,
    actor: Actor,
    project: Project,
    title: str,
    description: str = "",
    key: str = "",
    idempotency_key: str = "",
) -> tuple[Task, bool]:
    """Also says whether it is new."""
    require_task_writer(actor, project)
    title, description = _title(title), _description(description)
    once = idempotency_key and digest(f"{require_user(actor).pk} {idempotency_key}")
    lock(project)
    if once and (earlier := project.tasks.filter(idempotency_digest=once).first()):
        return earlier, False
    task = _unwritten(project, key) if key else Task(project=project, key=_next_key(project))
    task.title, task.description, task.idempotency_digest = title, description, once
    task.save()
    journal.record(actor, "task.created", task, workspace_id=project.workspace_id)
    broadcast.changed(project.pk, "runs")
    return task, True


@transaction.atomic
def update_task(
    *,
    actor: Actor,
    task: Task,
    title: str | None = None,
    description: str | None = None,
    done: bool | None = None,
) -> Task:
    project = task.project
    require_person(actor)
    require_task_writer(actor, project)
    title = None if title is None else _title(title)
    description = description and _description(description)
    lock(project)
    task = one(project.tasks.all(), pk=task.pk)
    changed = apply_changes(task, title=title, description=description)
    if done not in (None, task.is_done):
        task.done_at = timezone.now() if done else None
        task.save(update_fields=["done_at"])
        changed.append("done")
    if changed:
        workspace_id = project.workspace_id
        journal.record(actor, "task.updated", task, workspace_id=workspace_id, changed=changed)
        broadcast.changed(project.pk, "runs")
    return task


def _title(title: str) -> str:
    limit = settings.LIMITS.title_chars
    return masked_line(checked_text(title, what="title", limit=limit, field="title"), limit=limit)


def _description(text: str) -> str:
    limit = settings.LIMITS.task_chars
    return mask_secrets(optional_text(text, field="description", limit=limit))


def _unwritten(project: Project, key: str) -> Task:
    try:
        validate_task_key(key)
    except ValidationError as error:
        raise Invalid(
            "A key is like WEB-12: up to 50 letters, digits and # . _ / -", field="key"
        ) from error
    refuse_secrets(key, field="key")
    task = project.tasks.filter(key__iexact=key).first()
    if task and task.title:
        raise Conflict(f"This project has a task {task} already.", code="exists", field="key")
    return task or Task(project=project, key=key)


def _next_key(project: Project) -> str:
    prefix = project.slug.upper()[:PREFIX_CHARS].rstrip("._-")
    alike = project.tasks.filter(key__iregex=rf"^{re.escape(prefix)}-[0-9]+$")
    taken = {int(key.rpartition("-")[2]) for key in alike.values_list("key", flat=True)}
    last = max((number for number in taken if number < 10**9), default=0)  # longer is no count
    return f"{prefix}-{next(number for number in count(last + 1) if number not in taken)}"
