from django.contrib.auth.decorators import login_not_required
from django.http import StreamingHttpResponse
from django.views.decorators.http import require_safe

from memory.export.document import export_of
from memory.export.downloads import download_export
from workspaces.access import get_project, get_workspace
from workspaces.web.request import Request


@login_not_required
@require_safe
def export_project(
    request: Request, workspace: str, project: str, format: str
) -> StreamingHttpResponse:
    found = get_project(request.actor, workspace, project)
    return download_export(request, export_of(request.actor, found.workspace, found), format=format)


@require_safe
def export_workspace(request: Request, workspace: str, format: str) -> StreamingHttpResponse:
    found = get_workspace(request.actor, workspace)
    return download_export(request, export_of(request.actor, found, None), format=format)
