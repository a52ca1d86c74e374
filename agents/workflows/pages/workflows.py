"""A project's workflows, and one of them with the form that starts it."""

import shlex

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.models import Execution, Workflow
from agents.models.workflows import ExecutionQuerySet
from agents.workflows.access import (
    can_edit,
    executions_of,
    get_workflow,
    require_launcher,
    workflows_of,
)
from agents.workflows.examples import examples
from agents.workflows.pages.forms import StartForm
from agents.workflows.showing import add_costs, inputs_of
from agents.workflows.starting import start_workflow
from workspaces.access import get_project
from workspaces.paging import Page, page_of
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request

EXECUTIONS_PER_PAGE = 10


@login_not_required
@require_safe
def workflow_list(request: Request, workspace: str, project: str) -> HttpResponse:
    actor = request.actor
    found = get_project(actor, workspace, project)
    context = {
        "project": found,
        "workflows": workflows_of(actor, found).defer("text"),
        "page": _listing(request, executions_of(actor, found)),
        "can_edit": can_edit(actor, found),
        "examples": examples(),
    }
    return render(request, "workflows/list.html", context)


@login_not_required
@require_safe
def workflow_page(request: Request, workspace: str, project: str, name: str) -> HttpResponse:
    workflow = get_workflow(request.actor, get_project(request.actor, workspace, project), name)
    return _page(request, workflow, StartForm(inputs=inputs_of(workflow)))


@require_POST
def start(request: Request, workspace: str, project: str, name: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    workflow = get_workflow(request.actor, found, name)
    require_launcher(request.actor, found)
    form = StartForm(posted(request), inputs=inputs_of(workflow))
    if form.is_valid():
        with refusals_on(form):
            execution, _ = start_workflow(
                actor=request.actor,
                project=found,
                source=workflow,
                inputs=form.values(),
                idempotency_key=form.cleaned_data["idempotency_key"],
            )
            return redirect(execution)
    return _page(request, workflow, form)


def _page(request: Request, workflow: Workflow, form: StartForm) -> HttpResponse:
    actor, project = request.actor, workflow.project
    arguments = [f"{workflow}.yaml", "--project", str(project), "--as", str(actor.user), "--wait"]
    context = {
        "project": project,
        "workflow": workflow,
        "form": form,
        "page": _listing(request, executions_of(actor, project).filter(name=workflow.name)),
        "can_edit": can_edit(actor, project),
        "cron_command": f"watchkeep run_workflow {shlex.join(arguments)}",
    }
    return render(request, "workflows/workflow.html", context)


def _listing(request: Request, executions: ExecutionQuerySet) -> Page[Execution]:
    page = page_of(executions, request.GET, size=EXECUTIONS_PER_PAGE)
    add_costs(request.actor, page.rows)
    return page
