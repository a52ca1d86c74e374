"""An execution's page, with Stop and Retry."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.workflows.access import can_retry, get_execution
from agents.workflows.control import retry_execution, stop_execution
from agents.workflows.pages.forms import RetryForm
from agents.workflows.showing import add_costs, shown_nodes
from workspaces.web.forms import chosen, posted
from workspaces.web.request import Request


@login_not_required
@require_safe
def execution_page(request: Request, execution: UUID) -> HttpResponse:
    actor = request.actor
    found = get_execution(actor, execution)
    add_costs(actor, [found])
    context = {
        "project": found.project,
        "execution": found,
        "rows": shown_nodes(actor, found),
        "is_stored": found.project.workflows.filter(name=found.name).exists(),
        "can_retry": can_retry(actor, found) and not found.session.is_archived,
    }
    return render(request, "workflows/execution.html", context)


@require_POST
def stop(request: Request, execution: UUID) -> HttpResponse:
    found = get_execution(request.actor, execution)
    return redirect(stop_execution(actor=request.actor, execution=found))


@require_POST
def retry(request: Request, execution: UUID) -> HttpResponse:
    found = get_execution(request.actor, execution)
    choice = chosen(RetryForm(posted(request)))
    return redirect(retry_execution(actor=request.actor, execution=found, **choice))
