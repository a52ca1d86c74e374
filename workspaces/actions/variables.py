import re

from django.conf import settings
from django.db import transaction

from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.encryption import Secret
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Project, Variable, Workspace
from workspaces.text.masks import SHORTEST
from workspaces.text.secrets import find_secrets
from workspaces.validation import optional_text, refuse_other_workspace

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")
_SET_BY_THE_SANDBOX = re.compile(r"HOME|PATH|PWD|TMPDIR|USER|WATCHKEEP_.*")


@transaction.atomic
def set_variable(
    *,
    actor: Actor,
    workspace: Workspace,
    project: Project | None = None,
    name: str,
    value: str,
    is_secret: bool = True,
    replace: bool = True,
) -> tuple[Variable, bool]:
    """Also says whether it is new. It always takes a value, so no secret can be made to show."""
    require_workspace_admin(actor, workspace)
    refuse_other_workspace(project, workspace=workspace)
    _check_name(name)
    value = _checked_value(value, name=name, is_secret=is_secret)
    lock(workspace)
    neighbours = workspace.variables.filter(project=project)
    variable = neighbours.filter(name=name).first()
    is_new = variable is None
    if variable is None:
        if neighbours.count() >= (most := settings.LIMITS.variables):
            raise Conflict(f"The limit is {most} secrets and variables. Delete one.", code="full")
        variable = Variable(workspace=workspace, project=project, name=name)
    elif not replace:
        raise Conflict(f"{name} is already set. Choose Replace beside it.", field="name")
    variable.value, variable.is_secret = Secret.of(value), is_secret
    variable.save()
    _record(actor, "variable.created" if is_new else "variable.replaced", variable)
    return variable, is_new


@transaction.atomic
def delete_variable(*, actor: Actor, variable: Variable) -> None:
    require_workspace_admin(actor, variable.workspace)
    lock(variable.workspace)
    _record(actor, "variable.deleted", variable)
    variable.delete()


def looks_secret(*, name: str, value: str) -> bool:
    return bool(find_secrets(value) or find_secrets(f"{name}={value}"))


def _check_name(name: str) -> None:
    """No refusal repeats a wrong name, which may be a value in the wrong field."""
    if not _NAME.fullmatch(name):
        raise Invalid(
            "A name has up to 100 letters, digits and underscores, and starts with no digit.",
            field="name",
        )
    if find_secrets(name):
        raise Invalid("This name looks like a secret. Names are shown.", field="name")
    if _SET_BY_THE_SANDBOX.fullmatch(name):
        raise Invalid(f"{name} is kept for the sandbox itself.", code="reserved", field="name")


def _checked_value(value: str, *, name: str, is_secret: bool) -> str:
    value = optional_text(value, field="value", limit=settings.LIMITS.variable_chars)
    if is_secret and len(value) < SHORTEST:
        raise Invalid(
            f"A secret needs at least {SHORTEST} characters, or masking it would blank ordinary "
            "words. If this is no secret, save it as a plain variable.",
            code="too_short",
            field="value",
        )
    if not is_secret and looks_secret(name=name, value=value):
        raise Invalid(
            "This looks like a secret, and a plain variable is neither hidden nor masked. "
            "Save it as a secret.",
            code="secret",
            field="value",
        )
    return value


def _record(actor: Actor, action: str, variable: Variable) -> None:
    journal.record(
        actor,
        action,
        variable,
        workspace_id=variable.workspace_id,
        project=variable.project_id,
        kind="secret" if variable.is_secret else "plain",
    )
