"""The briefing that a run would get, with its guidance on workflows."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from agents.workflows.guidance import guidance_in
from memory.access import require_previewer
from memory.briefings.choosing import Recipient
from memory.briefings.preview import preview
from memory.forms import PreviewForm
from workspaces.access import get_project
from workspaces.web.forms import refusals_on
from workspaces.web.request import Request


@require_safe
def preview_page(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    require_previewer(request.actor, found)
    form, shown = PreviewForm(request.GET, workspace=found.workspace), None
    if form.is_valid():
        with refusals_on(form):
            task = form.cleaned_data.pop("task")
            recipient = Recipient(
                actor=request.actor, project=found, guidance=guidance_in(found), **form.cleaned_data
            )
            shown = preview(recipient, task=task)
    context = {"workspace": found.workspace, "project": found, "form": form, "preview": shown}
    return render(request, "memory/preview.html", context)
