"""The variables that a sandbox is given, and keeping the secret ones out of what it sends."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F, Q

from workspaces.access import get_project, get_workspace, require_workspace_admin
from workspaces.actor import Actor
from workspaces.encryption import Secret, Unreadable
from workspaces.errors import Conflict, Invalid
from workspaces.models import Project, Token, User, Variable, Workspace
from workspaces.text.masks import masker


@dataclass(frozen=True)
class Environment:
    values: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)  # those of the values that must be masked


def environment_for(
    *, workspace: Workspace, project: Project | None, user: User | None
) -> Environment:
    """For a run that `user` started. It is refused if a value cannot be decrypted."""
    variables = _given(workspace_id=workspace.pk, project=project, user=user)
    values = {variable.name: _revealed(variable) for variable in variables}
    secrets = tuple(values[variable.name] for variable in variables if variable.is_secret)
    return Environment(values=values, secrets=secrets)


def masked_body(body: Any, *, token: Token | None) -> Any:
    """Parsed JSON, without the secrets of the sandbox that holds the token, if one does."""
    if token is None or token.project is None or not token.in_sandbox:
        return body
    project = token.project
    variables = _given(workspace_id=project.workspace_id, project=project, user=token.user)
    # What cannot be decrypted has reached no sandbox.
    secrets = [v.value.reveal() for v in variables if v.is_secret and v.is_readable]
    try:
        return _masked(body, masker(secrets)) if secrets else body
    except RecursionError:
        raise Invalid("The JSON body is nested too deeply.", code="bad_json") from None


def variables_place(actor: Actor, workspace: str, project: str) -> tuple[Workspace, Project | None]:
    """Whose variables an address names. Only a workspace admin sees them, or even their names."""
    within = get_project(actor, workspace, project) if project else None
    home = within.workspace if within else get_workspace(actor, workspace)
    require_workspace_admin(actor, home)
    return home, within


def _given(*, workspace_id: int, project: Project | None, user: User | None) -> Iterable[Variable]:
    rows = Variable.objects.filter(Q(project=None) | Q(project=project), workspace=workspace_id)
    if user is None or not user.memberships.filter(workspace=workspace_id).exists():
        rows = rows.exclude(project=None, is_secret=True)
    projects_last = rows.order_by(F("project_id").asc(nulls_first=True), "name")
    return {variable.name: variable for variable in projects_last}.values()


def _revealed(variable: Variable) -> str:
    value: Secret = variable.value
    try:
        return value.reveal()
    except Unreadable as error:
        owner = "project" if variable.project_id else "workspace"
        raise Conflict(f"The {owner}'s {variable}: {error.message}", code=error.code) from None


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [_masked(item, mask) for item in value]
    if isinstance(value, dict):
        return {mask(key): _masked(item, mask) for key, item in value.items()}
    return value
