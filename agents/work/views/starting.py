"""The New run form."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.access import require_starter
from agents.managed.starting import start_managed_run
from agents.work.forms import NewRunForm
from workspaces.access import get_project
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


def new_run(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    require_starter(request.actor, found)
    form = NewRunForm(posted(request), project=found, initial={"kind": request.GET.get("kind")})
    if form.is_valid():
        with refusals_on(form):
            run, _ = start_managed_run(actor=request.actor, project=found, **form.cleaned_data)
            return redirect(run)
    return render(request, "work/new_run.html", {"project": found, "form": form})
