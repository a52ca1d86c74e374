from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.models import Note
from memory.notebook.access import get_notebook, history_of, require_notebook_editor
from memory.notebook.editing import edit_notebook
from memory.notebook.serializers import (
    NotebookEditSerializer,
    NoteSerializer,
    NoteVersionSerializer,
)
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint


class NoteEndpoint(Endpoint):
    def show(self, note: Note) -> Response:
        return Response(NoteSerializer(note, context={"actor": self.actor}).data)


@extend_schema(tags=["Notes"])
class Notebook(NoteEndpoint):
    @extend_schema(summary="Get the notebook", responses=NoteSerializer)
    def get(self, request: Request, workspace: str, project: str) -> Response:
        return self.show(get_notebook(self.actor, get_project(self.actor, workspace, project)))

    @extend_schema(
        summary="Replace the notebook's text",
        request=NotebookEditSerializer,
        responses=NoteSerializer,
    )
    def put(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        require_notebook_editor(self.actor, found)
        body = self.read(NotebookEditSerializer)
        return self.show(edit_notebook(actor=self.actor, project=found, **body))


@extend_schema(tags=["Notes"])
class Versions(Endpoint):
    @extend_schema(
        summary="List the notebook's versions, newest first",
        responses=NoteVersionSerializer(many=True),
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        versions = history_of(self.actor, get_project(self.actor, workspace, project))
        return self.listing(versions, lambda page: NoteVersionSerializer(page, many=True).data)


NOTEBOOK = "repos/<str:workspace>/<str:project>/notebook"

urlpatterns = [
    path(NOTEBOOK, Notebook.as_view(), name="api-notebook"),
    path(f"{NOTEBOOK}/versions", Versions.as_view(), name="api-notebook-versions"),
]
