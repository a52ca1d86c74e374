from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.serializers import MemorySerializer
from memory.api.views import MemoryEndpoint
from memory.models import Note, Origin
from memory.notebook.access import get_notebook, history_of, require_notebook_editor
from memory.notebook.editing import add_to_notebook, edit_notebook
from memory.notebook.entries import get_entry, remember_entry
from memory.notebook.serializers import (
    EntryMemorySerializer,
    NotebookEditSerializer,
    NoteSerializer,
    NoteVersionSerializer,
    PassageSerializer,
)
from sessions.lookup import get_session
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


@extend_schema(tags=["Notes"])
class AddEntry(NoteEndpoint):
    @extend_schema(
        summary="Add an entry to the notebook", request=PassageSerializer, responses=NoteSerializer
    )
    def post(self, request: Request, id: str, seq: int) -> Response:
        session = get_session(self.actor, id)
        entry = get_entry(self.actor, session, seq)
        text = self.read(PassageSerializer).get("text", entry.text)
        return self.show(add_to_notebook(actor=self.actor, project=session.project, text=text))


@extend_schema(tags=["Memory"])
class RememberEntry(MemoryEndpoint):
    @extend_schema(
        summary="Make a candidate of an entry",
        request=EntryMemorySerializer,
        responses={200: MemorySerializer, 201: MemorySerializer},
    )
    def post(self, request: Request, id: str, seq: int) -> Response:
        entry = get_entry(self.actor, get_session(self.actor, id), seq)
        body = self.read(EntryMemorySerializer)
        body.setdefault("text", entry.text)
        added = remember_entry(actor=self.actor, entry=entry, **body)
        project = None if body.get("scope") == "workspace" else entry.session.project
        return self.show_added(
            added, project=project, text=body["text"], kind=body["kind"], origin=Origin.ENTRY
        )


NOTEBOOK = "repos/<str:workspace>/<str:project>/notebook"
ENTRY = "sessions/<str:id>/entries/<int:seq>"

urlpatterns = [
    path(NOTEBOOK, Notebook.as_view(), name="api-notebook"),
    path(f"{NOTEBOOK}/versions", Versions.as_view(), name="api-notebook-versions"),
    path(f"{ENTRY}/notebook", AddEntry.as_view(), name="api-add-entry-to-notebook"),
    path(f"{ENTRY}/remember", RememberEntry.as_view(), name="api-remember-entry"),
]
