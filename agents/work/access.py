"""Which tasks and pull requests someone sees."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from agents.models import Run
from sessions.models import PullRequest, PullRequestState, Session, Task
from workspaces.access import get_project, one
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.roles import ProjectRole


def tasks_of(actor: Actor, project: Project) -> QuerySet[Task]:
    shown = project.tasks.known_from(Run.objects.visible_to(actor))
    return shown.select_related("agent").order_by("-pk")


def pull_requests_of(actor: Actor, project: Project) -> QuerySet[PullRequest]:
    """One that was only named is listed for those who see a session that named it."""
    only_named = Q(state=PullRequestState.UNKNOWN, title="", branch="")
    named = Exists(Session.objects.visible_to(actor).filter(pull_request=OuterRef("pk")))
    shown = project.pull_requests.filter(~only_named | named)
    return shown.select_related("task").order_by("-number")


def get_task(actor: Actor, workspace: str, project: str, key: str) -> Task:
    return one(tasks_of(actor, get_project(actor, workspace, project)), key__iexact=key)


def get_pull_request(actor: Actor, workspace: str, project: str, number: int) -> PullRequest:
    found = get_project(actor, workspace, project)
    return one(found.pull_requests.select_related("task"), number=number)


def ready_to_merge(actor: Actor, workspace: Workspace) -> QuerySet[PullRequest]:
    """Those that Watchkeep has seen through, and that this person could approve."""
    writable = workspace.projects.visible_to(actor, role=ProjectRole.WRITE)
    at_work = Run.objects.under_way().filter(pull_request=OuterRef("pk"), session__private=False)
    return PullRequest.objects.filter(
        ~Exists(at_work),
        project__in=writable,
        state=PullRequestState.READY,
        needs_you=False,
        pipeline__isnull=False,
    ).exclude(head="")
