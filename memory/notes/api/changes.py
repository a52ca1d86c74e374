from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.models import NoteChange
from memory.notes.access import awaiting_review, get_change
from memory.notes.api.serializers import (
    KeepChangeSerializer,
    NoteChangeSerializer,
    NoteProposalSerializer,
)
from memory.notes.review.proposals import proposals_of
from memory.notes.review.settling import dismiss_change, keep_change
from workspaces.access import get_workspace, require_person
from workspaces.api.endpoint import Endpoint
from workspaces.roles import WorkspaceRole


class ChangeEndpoint(Endpoint):
    def find(self, workspace: str, id: str) -> NoteChange:
        return get_change(self.actor, get_workspace(self.actor, workspace), id)

    def show(self, change: NoteChange) -> Response:
        change.refresh_from_db(fields=["status"])
        return Response(NoteChangeSerializer(change).data)


@extend_schema(tags=["Notes"])
class Changes(Endpoint):
    @extend_schema(
        summary="List the changes to notes that you can review, oldest first",
        responses=NoteProposalSerializer(many=True),
    )
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        require_person(self.actor)
        return self.listing(
            awaiting_review(self.actor, found),
            lambda page: NoteProposalSerializer(proposals_of(self.actor, page), many=True).data,  # type: ignore[arg-type]
        )


@extend_schema(tags=["Notes"])
class Keep(ChangeEndpoint):
    @extend_schema(
        summary="Keep a change to a note",
        request=KeepChangeSerializer,
        responses={200: NoteChangeSerializer},
    )
    def post(self, request: Request, workspace: str, id: str) -> Response:
        change = self.find(workspace, id)
        keep_change(actor=self.actor, change=change, **self.read(KeepChangeSerializer))
        return self.show(change)


@extend_schema(tags=["Notes"])
class Dismiss(ChangeEndpoint):
    @extend_schema(
        summary="Dismiss a change to a note", request=None, responses={200: NoteChangeSerializer}
    )
    def post(self, request: Request, workspace: str, id: str) -> Response:
        change = self.find(workspace, id)
        dismiss_change(actor=self.actor, change=change)
        return self.show(change)
