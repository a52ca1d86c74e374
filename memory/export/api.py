from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from memory.export.document import export_of
from memory.export.downloads import FORMATS, download_export
from workspaces.access import get_project, get_workspace
from workspaces.api.endpoint import Endpoint

an_export = extend_schema(
    tags=["Memory"],
    parameters=[OpenApiParameter("extension", str, OpenApiParameter.PATH, enum=list(FORMATS))],
    responses={
        (200, "application/json"): {"type": "object"},
        (200, "text/markdown"): {"type": "string"},
    },
)


class Download(Endpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, so `Accept: text/markdown` is no reason to refuse."""
        return super().perform_content_negotiation(request, force=True)


@an_export
class ProjectExport(Download):
    @extend_schema(summary="Export a project's memory, decisions and notebook")
    def get(
        self, request: Request, workspace: str, project: str, extension: str
    ) -> StreamingHttpResponse:
        found = get_project(self.actor, workspace, project)
        export = export_of(self.actor, found.workspace, found)
        return download_export(request._request, export, format=extension)


@an_export
class WorkspaceExport(Download):
    @extend_schema(summary="Export a workspace's memory, with that of each readable project")
    def get(self, request: Request, workspace: str, extension: str) -> StreamingHttpResponse:
        export = export_of(self.actor, get_workspace(self.actor, workspace), None)
        return download_export(request._request, export, format=extension)


EXPORT = "memory/export.<str:extension>"

urlpatterns = [
    path(
        f"repos/<str:workspace>/<str:project>/{EXPORT}",
        ProjectExport.as_view(),
        name="api-project-memory-export",
    ),
    path(
        f"workspaces/<str:workspace>/{EXPORT}",
        WorkspaceExport.as_view(),
        name="api-workspace-memory-export",
    ),
]
