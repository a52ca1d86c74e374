from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.serializers import SCOPES, MemorySerializer
from memory.api.views import MemoryEndpoint
from memory.entries.actions import get_entry, remember_entry
from memory.models import Kind, Origin
from memory.notebook.api import NoteEndpoint
from memory.notebook.editing import add_to_notebook
from memory.notebook.serializers import (
    NoteSerializer,
)
from sessions.lookup import get_session
from workspaces.api.fields import Body, Choice, Flag, Text


class PassageSerializer(Body):
    text = Text(required=False, allow_blank=True, help_text="Default: the entry's text.")


class EntryMemorySerializer(PassageSerializer):
    kind = Choice(Kind.choices, default=Kind.FACT)
    scope = Choice(SCOPES, required=False)
    keep = Flag(required=False, help_text="For a reviewer: keep it in the same step.")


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


ENTRY = "sessions/<str:id>/entries/<int:seq>"


urlpatterns = [
    path(f"{ENTRY}/notebook", AddEntry.as_view(), name="api-add-entry-to-notebook"),
    path(f"{ENTRY}/remember", RememberEntry.as_view(), name="api-remember-entry"),
]
