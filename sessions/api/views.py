from collections.abc import Sequence
from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from sessions.actions.recording import record_session, record_sessions
from sessions.api.serializers import (
    AllRecordedSerializer,
    EntrySerializer,
    RecordingSerializer,
    RecordingsSerializer,
    SessionSerializer,
)
from sessions.costs import add_usage
from sessions.filters import SessionFilter, WorkspaceSessionFilter
from sessions.lookup import get_session
from sessions.models import Session
from workspaces.access import get_project, get_workspace
from workspaces.api.endpoint import Endpoint
from workspaces.api.pagination import FullPages
from workspaces.api.schema import GONE
from workspaces.paging import filtered


class SessionEndpoint(Endpoint):
    def show(self, sessions: Sequence[Session]) -> Any:
        add_usage(self.actor, sessions, by="session_id")
        return SessionSerializer(sessions, many=True).data


@extend_schema(tags=["Sessions"])
class Sessions(SessionEndpoint):
    queryset = Session.objects.none()  # these three are for the schema
    filter_backends = [DjangoFilterBackend]
    filterset_class = SessionFilter

    @extend_schema(
        summary="List sessions, latest activity first", responses=SessionSerializer(many=True)
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        sessions = found.sessions.visible_to(self.actor).for_display()
        return self.listing(filtered(SessionFilter(request.query_params, sessions)), self.show)

    @extend_schema(
        summary="Record a session, or append to it",
        request=RecordingSerializer,
        responses={200: SessionSerializer, 201: SessionSerializer, **GONE},
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        session, created = record_session(
            actor=self.actor, project=found, **self.read(RecordingSerializer)
        )
        return Response(self.show([session])[0], status=201 if created else 200)


@extend_schema(tags=["Sessions"])
class SessionBatch(SessionEndpoint):
    @extend_schema(
        summary="Record several sessions, all or none",
        request=RecordingsSerializer,
        responses={200: AllRecordedSerializer, **GONE},
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        recordings = self.read(RecordingsSerializer)["sessions"]
        recorded = record_sessions(actor=self.actor, project=found, recordings=recordings)
        shown = self.show([session for session, _ in recorded])
        pairs = zip(recorded, shown, strict=True)
        return Response(
            {"recorded": [{"created": new, "session": each} for (_, new), each in pairs]}
        )


@extend_schema(tags=["Sessions"])
class WorkspaceSessions(SessionEndpoint):
    queryset = Session.objects.none()  # these three are for the schema
    filter_backends = [DjangoFilterBackend]
    filterset_class = WorkspaceSessionFilter

    @extend_schema(summary="List a workspace's sessions", responses=SessionSerializer(many=True))
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace)
        sessions = Session.objects.visible_to(self.actor).filter(project__workspace=found)
        filters = WorkspaceSessionFilter(
            request.query_params, sessions.for_display(), actor=self.actor, workspace=found
        )
        return self.listing(filtered(filters), self.show)


class AfterSeq(FullPages):
    cursor = "after"
    cursor_help = "Only entries with a higher seq."

    def read(self, rows: Any, *, position: int, count: int) -> list[Any]:
        return list(rows.filter(seq__gt=position)[:count])

    def advance(self, position: int, page: list[Any]) -> int:
        return int(page[-1].seq)


@extend_schema(tags=["Sessions"])
class Entries(Endpoint):
    pagination_class = AfterSeq

    @extend_schema(summary="Read a transcript, in order", responses=EntrySerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        entries = get_session(self.actor, id).entries_for(self.actor).select_related("user")
        return self.listing(entries, lambda page: EntrySerializer(page, many=True).data)
