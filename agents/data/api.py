"""Clearing a project's data, or a workspace's memory."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.data.clearing import clear, preview
from agents.data.selection import OF_A_WORKSPACE, Clearing, Part
from workspaces.access import get_project, get_workspace, require_workspace_admin
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Choice, Flag, Items, Moment
from workspaces.models import Project, Workspace


class ClearingSerializer(Body):
    keep_decisions = Flag(required=False, help_text="Spares the log, and memories of that kind.")
    dry_run = Flag(required=False, help_text="Only count.")
    as_of = Moment(required=False, help_text="From a dry run: spares what has come since.")


class ProjectClearingSerializer(ClearingSerializer):
    parts = Items(child=Choice(Part.choices), allow_empty=False)


class WorkspaceClearingSerializer(ClearingSerializer):
    parts = Items(child=Choice([part.value for part in OF_A_WORKSPACE]), allow_empty=False)


class ClearedSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField()
    as_of = serializers.DateTimeField()
    counts = serializers.DictField(child=serializers.IntegerField())
    runs_under_way = serializers.IntegerField(help_text="Skipped, with their sessions and tasks.")


class ClearingEndpoint(Endpoint):
    def carry_out(
        self, shape: type[Body], workspace: Workspace, project: Project | None
    ) -> Response:
        require_workspace_admin(self.actor, workspace)
        body = self.read(shape)
        dry_run = body.pop("dry_run", False)
        clearing = Clearing(workspace=workspace, project=project, **body)
        answer = {
            "dry_run": dry_run,
            "as_of": clearing.as_of,
            "counts": (preview if dry_run else clear)(actor=self.actor, clearing=clearing),
            "runs_under_way": clearing.runs_under_way().count(),
        }
        return Response(ClearedSerializer(answer).data)


@extend_schema(tags=["Memory"], responses=ClearedSerializer)
class ClearProject(ClearingEndpoint):
    @extend_schema(summary="Clear a project's data", request=ProjectClearingSerializer)
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        return self.carry_out(ProjectClearingSerializer, found.workspace, found)


@extend_schema(tags=["Memory"], responses=ClearedSerializer)
class ClearWorkspace(ClearingEndpoint):
    @extend_schema(summary="Clear a workspace's own data", request=WorkspaceClearingSerializer)
    def post(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace)
        return self.carry_out(WorkspaceClearingSerializer, found, None)


urlpatterns = [
    path(
        "repos/<str:workspace>/<str:project>/clear",
        ClearProject.as_view(),
        name="api-clear-project",
    ),
    path("workspaces/<str:workspace>/clear", ClearWorkspace.as_view(), name="api-clear-workspace"),
]
