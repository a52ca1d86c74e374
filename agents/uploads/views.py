from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from agents.uploads.importing import upload_transcripts
from workspaces.access import get_project
from workspaces.text.counts import counted
from workspaces.web.request import Request


@require_POST
def upload(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    files = [(file.name or "", file.file) for file in request.FILES.getlist("files") if file.file]
    uploaded = upload_transcripts(actor=request.actor, project=found, files=files)
    for problem in uploaded.problems if files else ["Choose one or more transcript files."]:
        messages.warning(request, problem)
    if count := len(uploaded.sessions):
        messages.success(request, f"Imported {counted(count, 'session')}.")
    return (
        redirect(uploaded.sessions[0]) if count == 1 else redirect("sessions", workspace, project)
    )


urlpatterns = [
    path("p/<str:workspace>/<str:project>/sessions/upload/", upload, name="upload-sessions"),
]
