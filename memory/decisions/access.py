"""Who may read and settle which decisions."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from memory import switches
from memory.models import Decision, DecisionStatus
from memory.models.decisions import DecisionQuerySet
from sessions.models import Session
from workspaces.access import one, require_project_writer
from workspaces.actor import Actor
from workspaces.errors import NotFound
from workspaces.models import Project, Workspace
from workspaces.roles import ProjectRole


def get_decision(actor: Actor, decision_id: UUID | str) -> Decision:
    found = one(for_display(actor, Decision.objects.visible_to(actor)), pk=decision_id)
    if _is_switched_off(actor, found.project):
        raise NotFound("There is no such decision, or you cannot see it.")
    return found


def log_of(actor: Actor, project: Project) -> DecisionQuerySet:
    log = for_display(actor, Decision.objects.visible_to(actor).filter(project=project))
    return log.none() if _is_switched_off(actor, project) else log


def awaiting_decision(actor: Actor, workspace: Workspace) -> DecisionQuerySet:
    """The proposed decisions of a workspace that this person may settle."""
    writable = Project.objects.visible_to(actor, role=ProjectRole.WRITE).filter(workspace=workspace)
    proposed = Decision.objects.filter(project__in=writable, status=DecisionStatus.PROPOSED)
    return proposed.none() if actor.is_agent else proposed


def for_display(actor: Actor, decisions: DecisionQuerySet) -> DecisionQuerySet:
    """Who proposed a decision in a run is as private as the run's session."""
    session = Session.objects.visible_to(actor).filter(pk=OuterRef("session"))
    return decisions.select_related(
        "project__workspace", "author", "agent", "settled_by", "superseded_by"
    ).annotate(hides_author=~Exists(session) & ~Q(run_id=None, session=None))


def require_settler(actor: Actor, project: Project) -> None:
    require_project_writer(actor, project)


def _is_switched_off(actor: Actor, project: Project) -> bool:
    agent = actor.agent
    return actor.is_agent and not switches.is_on(project.workspace, agent)
