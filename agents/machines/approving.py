"""The page on which a person approves or denies `watchkeep connect`."""

from django.http import HttpResponse
from django.shortcuts import render

from agents.machines import connecting
from agents.machines.forms import ApprovalForm
from workspaces.actions.enrolling import matching_projects, workspaces_to_choose
from workspaces.web.forms import refusals_on
from workspaces.web.request import Request

TEMPLATE = "agents/approve.html"


def approve(request: Request, code: str) -> HttpResponse:
    actor, waiting = request.actor, connecting.find_request(code)
    if "deny" in request.POST:
        connecting.deny(actor=actor, request=waiting)
        return render(request, TEMPLATE, {"denied": True})

    matches = matching_projects(actor, remote=waiting.remote, name=waiting.project_name)
    form = ApprovalForm(
        request.POST if "approve" in request.POST else None,
        workspaces=workspaces_to_choose(actor, matches=matches, name=waiting.project_name),
    )
    if form.is_valid():
        with refusals_on(form):
            project = connecting.approve(actor=actor, request=waiting, **form.cleaned_data)
            return render(request, TEMPLATE, {"connected": project})
    return render(request, TEMPLATE, {"waiting": waiting, "matches": matches, "form": form})
