"""Says how long sessions are kept. Carrying that out involves runs, so it is in `agents`."""

from django.db import transaction

from sessions import live
from sessions.models import RetentionPolicy, Session
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Project, Workspace
from workspaces.validation import refuse_other_workspace, save_valid


@transaction.atomic
def set_retention(
    *,
    actor: Actor,
    workspace: Workspace,
    project: Project | None,
    archive_after_days: int | None,
    purge_after_days: int | None,
) -> RetentionPolicy:
    require_workspace_admin(actor, workspace)
    refuse_other_workspace(project, workspace=workspace)
    lock(workspace)
    scope = {"workspace": workspace, "project": project}
    policy = RetentionPolicy.objects.filter(**scope).first() or RetentionPolicy(**scope)
    policy.archive_after_days, policy.purge_after_days = archive_after_days, purge_after_days
    save_valid(policy)
    journal.record(
        actor,
        "retention.set",
        project or workspace,
        workspace_id=workspace.pk,
        archive_after_days=archive_after_days,
        purge_after_days=purge_after_days,
    )
    return policy


@transaction.atomic
def remove_retention(*, actor: Actor, policy: RetentionPolicy) -> None:
    require_workspace_admin(actor, policy.workspace)
    target = policy.project or policy.workspace
    journal.record(actor, "retention.removed", target, workspace_id=policy.workspace_id)
    policy.delete()


@transaction.atomic
def set_hold(*, actor: Actor, session: Session, on_hold: bool) -> None:
    """A session on hold is not archived by the policy, and is deleted by nothing."""
    require_workspace_admin(actor, session.project.workspace)
    lock(session.project)
    session.on_hold = on_hold
    if Session.objects.filter(pk=session.pk).exclude(on_hold=on_hold).update(on_hold=on_hold):
        action = "session.hold_placed" if on_hold else "session.hold_lifted"
        journal.record(actor, action, session, workspace_id=session.project.workspace_id)
        live.announce_change(session, "sessions")
