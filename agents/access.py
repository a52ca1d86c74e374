"""Who may do what to a run."""

from contextlib import suppress
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from agents.models import Message, Origin, Run
from agents.models.runs import HELD, RunQuerySet
from sessions.models import Session
from workspaces.access import one, require_project_role, require_user
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.models import Project, Workspace
from workspaces.prepared import prepared
from workspaces.roles import ProjectRole


def get_run(actor: Actor, run_id: UUID | str) -> Run:
    return one(Run.objects.visible_to(actor).for_display(), pk=run_id)


def get_run_to_report(actor: Actor, run_id: UUID | str) -> Run:
    """`get_run`, quicker for the usual case: a person sees their own run where they can write."""
    with suppress(ValueError):  # no such run, or not an id
        [run] = _unarchived(pk=UUID(str(run_id)))
        is_own = actor.user is not None and actor.user.pk == run.user_id
        if is_own and actor.can_write(run.project) and actor.run_id in (None, run.pk):
            return run
    return get_run(actor, run_id)


@prepared
def _unarchived(*, pk: UUID) -> QuerySet[Run]:
    """The plan may hide an archive."""
    return Run.objects.unarchived().select_related("project").filter(pk=pk)


def messages_of(run: Run) -> QuerySet[Message]:
    """Those sent to a run that the caller has fetched, and those it took over from earlier runs."""
    return Message.objects.filter(Q(run=run) | Q(carrier=run)).select_related("sender", "withdrawn")


def needing_you(actor: Actor, workspace: Workspace) -> RunQuerySet:
    """The stopped and held runs whose work this person could take up."""
    writable = workspace.projects.visible_to(actor, role=ProjectRole.WRITE)
    flagged = Run.objects.filter(HELD, session__in=Session.objects.needing_you()).unarchived()
    return flagged.visible_to(actor).filter(Exists(writable.filter(pk=OuterRef("project"))))


def require_starter(actor: Actor, project: Project) -> None:
    require_project_role(actor, project, ProjectRole.WRITE)
    if actor.run_id:
        raise Forbidden("A run's token cannot start another run. Use an agent or personal token.")


def require_control(actor: Actor, run: Run) -> None:
    require_project_role(actor, run.project, ProjectRole.WRITE)
    if actor.run_id not in (None, run.pk):
        raise Forbidden("This token belongs to another run.")


def require_reporter(actor: Actor, run: Run) -> None:
    require_control(actor, run)
    if not actor.is_system and require_user(actor).pk != run.user_id:
        raise Forbidden("A run is reported with its own token, or one of the person it acts for.")
    if run.is_managed and not (actor.token and actor.run_id and not actor.token.in_sandbox):
        raise Forbidden("Only its worker reports a managed run.")


def can_message(actor: Actor, run: Run) -> bool:
    is_teammate = actor.is_member(run.project.workspace_id) and _is_open_to_teammates(run)
    return (is_teammate or actor.user == run.user) and actor.can_write(run.project)


def _is_open_to_teammates(run: Run) -> bool:
    """Messaging an attached run is typing into someone's machine."""
    return run.origin != Origin.ATTACHED or (run.machine is not None and run.machine.allow_messages)


def require_messenger(actor: Actor, run: Run) -> None:
    require_control(actor, run)
    if actor.user != run.user and not _is_open_to_teammates(run):
        raise Forbidden(
            f"This run is on {run.user}'s machine, where teammates may not message runs. "
            "They can allow it with `watchkeep connect --allow-messages`."
        )
    if not can_message(actor, run):
        raise Forbidden("Messaging someone else's run needs membership of the workspace.")
