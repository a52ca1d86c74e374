from io import BytesIO
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.export.api import Download
from memory.notes.vaults.exporting import download_notes
from memory.notes.vaults.importing import import_notes
from workspaces.access import get_workspace, require_person
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Text
from workspaces.roles import WorkspaceRole


class NoteImportSerializer(Body):
    into = Text(required=False, help_text="A folder. Without it, the top of the tree.")
    replace = serializers.BooleanField(required=False, help_text="Notes that have other text.")
    dry_run = serializers.BooleanField(required=False, help_text="Only report.")


class SkippedFileSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    code = serializers.CharField()
    reason = serializers.CharField()


class NotesImportedSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField()
    top_folder = serializers.CharField(help_text="It wrapped all else, and is in no path.")
    created = serializers.ListField(child=serializers.CharField())
    replaced = serializers.ListField(child=serializers.CharField())
    differing = serializers.ListField(child=serializers.CharField(), help_text="Left as they are.")
    unchanged = serializers.IntegerField()
    folders = serializers.IntegerField(help_text="New and empty.")
    skipped = SkippedFileSerializer(many=True)


@extend_schema(tags=["Notes"])
class NotesExport(Download):
    @extend_schema(
        summary="Export the notes that you can read, as a zip of Markdown files",
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, workspace: str) -> StreamingHttpResponse:
        found = get_workspace(self.actor, workspace)
        return download_notes(request._request, actor=self.actor, workspace=found)


@extend_schema(tags=["Notes"])
class NotesImport(Endpoint):
    @extend_schema(
        summary="Import a zip of Markdown files, which is the body",
        parameters=[NoteImportSerializer],
        request={"application/zip": OpenApiTypes.BINARY},
        responses={200: NotesImportedSerializer},
    )
    def post(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        require_person(self.actor)
        options = self.read(NoteImportSerializer, request.query_params)
        file = BytesIO(request._request.body)
        report = import_notes(actor=self.actor, workspace=found, file=file, **options)
        return Response(NotesImportedSerializer(report).data)


urlpatterns = [
    path("workspaces/<str:workspace>/notes.zip", NotesExport.as_view(), name="api-notes-export"),
    path("workspaces/<str:workspace>/note-imports", NotesImport.as_view(), name="api-notes-import"),
]
