from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from memory.notes.vaults.exporting import download_notes
from memory.notes.vaults.forms import ImportForm
from memory.notes.vaults.importing import import_notes
from workspaces.access import get_workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@require_safe
def export(request: Request, workspace: str) -> StreamingHttpResponse:
    found = get_workspace(request.actor, workspace)
    return download_notes(request, actor=request.actor, workspace=found)


def import_page(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    form, report = ImportForm(posted(request), request.FILES or None), None
    if form.is_valid():
        with refusals_on(form):
            report = import_notes(
                actor=request.actor,
                workspace=found,
                dry_run="dry_run" in request.POST,
                **form.cleaned_data,
            )
    context = {"workspace": found, "form": form, "report": report}
    return render(request, "notes/vault_import.html", context)


urlpatterns = [
    path("w/<str:workspace>/notes/export.zip", export, name="notes-export"),
    path("w/<str:workspace>/notes/import/", import_page, name="notes-import"),
]
