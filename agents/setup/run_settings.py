"""Changes how a project's managed runs are prepared, checked and reviewed."""

from django.conf import settings
from django.db import transaction
from django.forms import model_to_dict

from agents.checkouts import GitError
from agents.checkouts.origin import refuse_bad_branch
from agents.models import RunSettings
from agents.setup.access import require_run_settings_admin
from workspaces import journal
from workspaces.access import agent_named
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.validation import optional_text, refuse_secrets, save_valid


@transaction.atomic
def update_run_settings(
    *,
    actor: Actor,
    project: Project,
    base: str | None = None,
    setup: str | None = None,
    checks: list[str] | None = None,
    reviewer: str | None = None,
    most_revisions: int | None = None,
) -> RunSettings:
    """`reviewer` is an agent's name, or "" for the usual one."""
    require_run_settings_admin(actor, project)
    lock(project)
    row = RunSettings.of(project)
    before = model_to_dict(row)
    if base is not None:
        row.base = _checked_base(base)
    if setup is not None:
        row.setup = _checked_setup(setup)
    if checks is not None:
        row.checks = _checked_checks(checks)
    if reviewer is not None:
        row.reviewer = agent_named(project.workspace, reviewer) if reviewer else None
    if most_revisions is not None:
        row.most_revisions = _checked_revisions(most_revisions)
    if changed := [name for name, value in model_to_dict(row).items() if value != before[name]]:
        save_valid(row)
        journal.record(
            actor,
            "project.run_settings_updated",
            project,
            workspace_id=project.workspace_id,
            changed=changed,
        )
    return row


def _checked_base(base: str) -> str:
    try:
        if base := base.strip():
            refuse_bad_branch(base)
    except GitError as error:
        raise Invalid(str(error), field="base") from error
    return base


def _checked_setup(script: str) -> str:
    limit = settings.LIMITS.setup_chars
    script = optional_text(script, field="setup", what="setup script", limit=limit)
    refuse_secrets(script, field="setup")
    return script


def _checked_checks(lines: list[str]) -> list[str]:
    limits = settings.LIMITS
    checks = [
        optional_text(line, field="checks", what="check", limit=limits.command_chars)
        for line in lines
        if line.strip()
    ]
    if len(checks) > limits.checks:
        raise Invalid(
            f"There are {len(checks):,} checks. The limit is {limits.checks}.", field="checks"
        )
    if any("\n" in check or "\r" in check for check in checks):
        raise Invalid("A check is one line. Put a longer one into a script.", field="checks")
    refuse_secrets("\n".join(checks), field="checks")
    return checks


def _checked_revisions(count: int) -> int:
    most = settings.LIMITS.revisions
    if not 0 <= count <= most:
        raise Invalid(f"most_revisions is a number from 0 to {most}.", field="most_revisions")
    return count
