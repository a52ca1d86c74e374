from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.actions.recall import note_recalled
from memory.models import Memory, Note, NoteChange
from memory.notes.access import find_note, get_note, history_of
from memory.notes.api.serializers import (
    AdditionSerializer,
    DestinationSerializer,
    NoteChangeSerializer,
    NoteEditSerializer,
    NoteHitSerializer,
    PastNoteSerializer,
    RestorationSerializer,
    WholeNoteSerializer,
)
from memory.notes.learned import lines_of
from memory.notes.moving import move_note
from memory.notes.resolving import backlinks_to
from memory.notes.search import Hit, search_notes
from memory.notes.writing import append_to_note, delete_note, restore_note, write_note
from workspaces.access import get_workspace
from workspaces.api.endpoint import Endpoint
from workspaces.models import Workspace
from workspaces.paging import number_in

CHANGED: dict[int, Any] = {200: WholeNoteSerializer, 202: NoteChangeSerializer}
WRITTEN = CHANGED | {201: WholeNoteSerializer}
QUERY = 'Words, "a phrase", `path:Standards` and `tag:ops`. Without it, every note by path.'


class NoteEndpoint(Endpoint):
    def show(self, outcome: Note | NoteChange, *, is_new: bool = False) -> Response:
        if isinstance(outcome, NoteChange):
            return Response(NoteChangeSerializer(outcome).data, status=202)
        if (lines := lines_of(self.actor, outcome)) and self.actor.is_agent:
            shown = list(Memory.objects.filter(pk__in=[line.memory_id for line in lines]))
            note_recalled(
                actor=self.actor, workspace=outcome.workspace, memories=shown, searched=False
            )
        note = WholeNoteSerializer(outcome, context={"actor": self.actor, "lines": lines})
        return Response(note.data, status=201 if is_new else 200)

    def is_new(self, workspace: Workspace, path: str) -> bool:
        note = find_note(self.actor, workspace, path)
        return note is None or note.version == 0


@extend_schema(tags=["Notes"])
class Notes(Endpoint):
    @extend_schema(
        summary="Search notes, the best first",
        parameters=[OpenApiParameter("q", description=QUERY)],
        responses=NoteHitSerializer(many=True),
    )
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace)
        hits = search_notes(self.actor, found, query=request.query_params.get("q", ""))

        def shown(page: Sequence[Hit]) -> Any:
            paths = [hit.note.path for hit in page]
            context = {"backlinks": backlinks_to(self.actor, found.pk, paths=paths)}
            return NoteHitSerializer(page, many=True, context=context).data  # type: ignore[arg-type]

        return self.listing(hits, shown)


@extend_schema(tags=["Notes"])
class OneNote(NoteEndpoint):
    @extend_schema(summary="Get a note", responses=WholeNoteSerializer)
    def get(self, request: Request, workspace: str, path: str) -> Response:
        return self.show(get_note(self.actor, get_workspace(self.actor, workspace), path))

    @extend_schema(
        summary="Create a note, or replace its text", request=NoteEditSerializer, responses=WRITTEN
    )
    def put(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace)
        body, is_new = self.read(NoteEditSerializer), self.is_new(found, path)
        written = write_note(actor=self.actor, workspace=found, path=path, **body)
        return self.show(written, is_new=is_new)

    @extend_schema(
        summary="Delete a note, with its history",
        parameters=[OpenApiParameter("version", int, description="An old one gives 409.")],
        responses={204: None},
    )
    def delete(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace)
        version = number_in(request.query_params, "version", default=0, least=0) or None
        delete_note(actor=self.actor, workspace=found, path=path, version=version)
        return Response(status=204)


@extend_schema(tags=["Notes"])
class Append(NoteEndpoint):
    @extend_schema(
        summary="Add to the end of a note, which is made if it is missing",
        request=AdditionSerializer,
        responses=WRITTEN,
    )
    def post(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace)
        body, is_new = self.read(AdditionSerializer), self.is_new(found, path)
        written = append_to_note(actor=self.actor, workspace=found, path=path, **body)
        return self.show(written, is_new=is_new)


@extend_schema(tags=["Notes"])
class Move(NoteEndpoint):
    @extend_schema(
        summary="Move or rename a note, and rewrite the links to it",
        request=DestinationSerializer,
        responses=CHANGED,
    )
    def post(self, request: Request, workspace: str, path: str) -> Response:
        found, body = get_workspace(self.actor, workspace), self.read(DestinationSerializer)
        return self.show(move_note(actor=self.actor, workspace=found, path=path, **body))


@extend_schema(tags=["Notes"])
class Versions(NoteEndpoint):
    @extend_schema(
        summary="List a note's versions, newest first", responses=PastNoteSerializer(many=True)
    )
    def get(self, request: Request, workspace: str, path: str) -> Response:
        note = get_note(self.actor, get_workspace(self.actor, workspace), path)
        versions = history_of(self.actor, note)
        return self.listing(versions, lambda page: PastNoteSerializer(page, many=True).data)

    @extend_schema(
        summary="Restore an earlier text, as a new version",
        request=RestorationSerializer,
        responses={200: WholeNoteSerializer},
    )
    def post(self, request: Request, workspace: str, path: str) -> Response:
        note = get_note(self.actor, get_workspace(self.actor, workspace), path)
        body = self.read(RestorationSerializer)
        return self.show(restore_note(actor=self.actor, note=note, **body))
