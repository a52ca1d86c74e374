"""A project's tasks, and one task."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.work.access import get_task, pull_requests_of, tasks_of
from agents.work.actions import add_task, assign_task
from agents.work.filters import TaskFilter
from agents.work.forms import AssignForm, DoneForm, NewTaskForm, TaskForm
from agents.work.panel import pull_request_panels, task_panels
from agents.work.plans import waiting_plans
from agents.work.views.listing import listing, open_by_default, runs_listing
from sessions.actions.tasks import require_task_writer, update_task
from sessions.models import Task
from workspaces.access import get_project
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request

PLANS_SHOWN = 5
PULL_REQUESTS_SHOWN = 50


@login_not_required
@require_safe
def task_list(request: Request, workspace: str, project: str) -> HttpResponse:
    actor = request.actor
    found = get_project(actor, workspace, project)
    context = listing(TaskFilter(open_by_default(request), tasks_of(actor, found), actor=actor))
    tasks = context["page"].rows
    panels = task_panels(tasks, viewer=actor)
    context |= {
        "project": found,
        "rows": [(task, panels[task.pk]) for task in tasks],
        "plans": waiting_plans(actor, found)[:PLANS_SHOWN],
    }
    return render(request, "work/tasks.html", context)


@login_not_required
@require_safe
def task_page(request: Request, workspace: str, project: str, key: str) -> HttpResponse:
    task = get_task(request.actor, workspace, project, key)
    return _page(request, task, AssignForm(project=task.project, initial={"agent": task.agent}))


def new(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    require_task_writer(request.actor, found)
    form = NewTaskForm(posted(request), project=found)
    if form.is_valid():
        with refusals_on(form):
            return redirect(add_task(actor=request.actor, project=found, **form.cleaned_data)[0])
    return render(request, "work/task_form.html", {"project": found, "form": form})


def edit(request: Request, workspace: str, project: str, key: str) -> HttpResponse:
    task = get_task(request.actor, workspace, project, key)
    require_task_writer(request.actor, task.project)
    form = TaskForm(posted(request), initial={"title": task.title, "description": task.description})
    if form.is_valid():
        with refusals_on(form):
            return redirect(update_task(actor=request.actor, task=task, **form.cleaned_data))
    context = {"project": task.project, "task": task, "form": form}
    return render(request, "work/task_form.html", context)


@require_POST
def set_state(request: Request, workspace: str, project: str, key: str) -> HttpResponse:
    task = get_task(request.actor, workspace, project, key)
    require_task_writer(request.actor, task.project)
    done = chosen(DoneForm(request.POST))["state"] == "done"
    update_task(actor=request.actor, task=task, done=done)
    return redirect(task)


@require_POST
def assign(request: Request, workspace: str, project: str, key: str) -> HttpResponse:
    task = get_task(request.actor, workspace, project, key)
    require_task_writer(request.actor, task.project)
    form = AssignForm(posted(request), project=task.project)
    if form.is_valid():
        with refusals_on(form):
            assign_task(actor=request.actor, task=task, **form.cleaned_data)
            return redirect(task)
    return _page(request, task, form)


def _page(request: Request, task: Task, form: AssignForm) -> HttpResponse:
    actor = request.actor
    pulls = list(pull_requests_of(actor, task.project).filter(task=task)[:PULL_REQUESTS_SHOWN])
    panels = pull_request_panels(pulls, viewer=actor)
    context = {
        "project": task.project,
        "task": task,
        "panel": task_panels([task], viewer=actor)[task.pk],
        "rows": [(pull, panels[pull.pk]) for pull in pulls],
        "open_pull": next((pull for pull in pulls if pull.is_open), None),
        "page": runs_listing(request, task.runs.visible_to(actor)),
        "form": form,
    }
    return render(request, "work/task.html", context)
