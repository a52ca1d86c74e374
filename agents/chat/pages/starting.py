"""The page that begins a conversation, and lists a person's own."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from agents.chat import seeds
from agents.chat.pages.forms import StartForm, SubjectForm
from agents.managed.starting import start_managed_run
from agents.models import Permission, Run
from memory.notes.access import get_note
from sessions.models import Participant, RunKind, Session
from workspaces.access import get_project, get_workspace, one, require_user
from workspaces.actions.projects import default_project
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.models import Project, Workspace
from workspaces.paging import page_of
from workspaces.roles import ProjectRole
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request


def chats(request: Request, workspace: str) -> HttpResponse:
    actor = request.actor
    found = get_workspace(actor, workspace)
    subject = _subject(actor, found, request.GET)
    writable = found.projects.visible_to(actor, role=ProjectRole.WRITE)
    projects = list(writable.order_by("-is_default", "slug"))
    if actor.is_member(found.pk) and not found.projects.filter(is_default=True).exists():
        projects.insert(0, Project(name="General"))  # which the first conversation in it makes
    projects = [each for each in projects if not subject or subject.is_readable_from(each)]
    agents = list(found.agents.startable().order_by("-is_lead", "name"))

    initial = {"project": request.GET.get("project"), "agent": subject and subject.agent}
    form = StartForm(posted(request), initial=initial)
    form.offer(projects=projects, agents=agents)
    if form.is_valid():
        with refusals_on(form):
            run = _start(actor, found, subject=subject, **form.cleaned_data)
            return redirect("chat", run.session_id)
    context = {
        "workspace": found,
        "form": form,
        "subject": subject,
        "has_a_project": bool(projects),
        "has_an_agent": bool(agents),
        "page": page_of(_conversations(actor, found), request.GET, size=30),
    }
    return render(request, "chat/start.html", context)


def _subject(actor: Actor, workspace: Workspace, query: QueryDict) -> seeds.Subject | None:
    asked = chosen(SubjectForm(query))
    if asked["session"]:
        sessions = Session.objects.visible_to(actor).filter(project__workspace=workspace)
        return seeds.about_session(one(sessions.for_display(), pk=asked["session"]))
    if asked["pull"]:
        project = get_project(actor, workspace.slug, asked["project"])
        return seeds.about_pull_request(one(project.pull_requests.all(), number=asked["pull"]))
    if asked["note"]:
        return seeds.about_note(get_note(actor, workspace, asked["note"]))
    return None


@transaction.atomic
def _start(
    actor: Actor,
    workspace: Workspace,
    *,
    subject: seeds.Subject | None,
    text: str,
    project: str,
    agent: str,
    shared: bool,
    idempotency_key: str,
) -> Run:
    if project:
        place = get_project(actor, workspace.slug, project)
    else:
        place = default_project(actor=actor, workspace=workspace)
    if subject and not subject.is_readable_from(place):
        raise Invalid("An agent in that project could not read what you ask about.")
    run, _ = start_managed_run(
        actor=actor,
        project=place,
        kind=RunKind.CHAT,
        prompt=text,
        agent=agent,
        private=not shared,
        seed=subject.seed if subject else "",
        reads=subject.reads if subject else None,
        idempotency_key=idempotency_key,
    )
    return run


def _conversations(actor: Actor, workspace: Workspace) -> QuerySet[Session]:
    chats = Run.objects.chats()
    seats = Participant.objects.filter(user=require_user(actor), session=OuterRef("session"))
    return (
        Session.objects.visible_to(actor)
        .filter(project__workspace=workspace, archived_at=None)
        .filter(pk__in=chats.filter(Exists(seats)).values("session"))
        .annotate(asks=Exists(Permission.objects.open().filter(run__session=OuterRef("pk"))))
        .select_related("project", "owner")
        .prefetch_related(Prefetch("runs", chats.under_way(), "open_chats"))
    )
