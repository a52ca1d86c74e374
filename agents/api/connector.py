"""The routes that only the connector needs: signing in, its machine, and attached runs."""

from typing import Any

from django.conf import settings
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from agents.actions.attaching import attach_run
from agents.api.runs import RunEndpoint
from agents.api.serializers import RunSerializer
from agents.machines import connecting
from agents.machines.actions import check_in
from agents.models import Machine
from sessions.models import Harness
from workspaces.access import get_project
from workspaces.actions.tokens import revoke_token
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Choice, Count, Flag, Moment, Name, Table, Text
from workspaces.api.schema import GONE

POLL_SECONDS = 2


class ConnectSerializer(Body):
    machine_name = Name()
    remote = Text(required=False, allow_blank=True, max_length=500)
    project = Name(
        required=False, allow_blank=True, help_text="WORKSPACE/PROJECT. Wins over remote."
    )


class CodeSerializer(serializers.Serializer[Any]):
    device_code = serializers.CharField(help_text="Keep it, to collect the token with.")
    user_code = serializers.CharField(help_text="Show it, to be compared with the page's.")
    url = serializers.URLField()
    interval = serializers.IntegerField()
    expires_in = serializers.IntegerField()


class CollectSerializer(Body):
    device_code = Name()


class ConnectionSerializer(serializers.Serializer[connecting.Connection]):
    user = serializers.CharField()
    project = serializers.CharField()
    token = serializers.CharField(allow_null=True, help_text="A new agent token. Shown once.")


class HarnessFactsSerializer(Body):
    version = Name(required=False, allow_blank=True)
    last_event_at = Moment(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, str]:
        return {name: str(value) for name, value in attrs.items()}  # it is stored as JSON


class CheckInSerializer(Body):
    key = Name(help_text="Stays the same for a machine.")
    name = Name()
    allow_messages = Flag(required=False, help_text="Teammates may message its runs.")
    platform = Name(required=False, allow_blank=True)
    connector_version = Name(required=False, allow_blank=True)
    harnesses = Table(child=HarnessFactsSerializer(), most=20, required=False)
    queued = Count(required=False)
    dropped = Count(required=False)


class MachineSerializer(serializers.ModelSerializer[Machine]):
    class Meta:
        model = Machine
        fields = ["id", "name", "allow_messages", "checked_in_at"]


class AttachSerializer(Body):
    harness = Choice(Harness.choices)
    session_key = Name(help_text="HARNESS:SESSION_ID, as an import of its transcript would use.")
    machine = CheckInSerializer()
    idempotency_key = Name()
    model = Name(required=False, allow_blank=True)
    started_at = Moment(required=False)


@extend_schema(tags=["Connector"])
class DeviceCode(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Ask for a code to approve",
        request=ConnectSerializer,
        responses={201: CodeSerializer},
    )
    def post(self, request: Request) -> Response:
        waiting, secret = connecting.request_code(**self.read(ConnectSerializer))
        body = {
            "device_code": secret,
            "user_code": waiting.user_code,
            "url": settings.PUBLIC_URL + reverse("approve-machine", args=[waiting.user_code]),
            "interval": POLL_SECONDS,
            "expires_in": int(connecting.CODE_LIFETIME.total_seconds()),
        }
        return Response(body, status=201)


@extend_schema(tags=["Connector"])
class DeviceToken(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Collect the token, once the code is approved",
        request=CollectSerializer,
        responses={200: ConnectionSerializer, 202: {"type": "object"}},
    )
    def post(self, request: Request) -> Response:
        connection = connecting.collect(**self.read(CollectSerializer))
        return Response(ConnectionSerializer(connection).data) if connection else Response({}, 202)


@extend_schema(tags=["Connector"])
class Connections(Endpoint):
    @extend_schema(
        summary="Match or create a repository's project",
        description="A personal token may create it, and is traded for a new agent token.",
        request=ConnectSerializer,
        responses=ConnectionSerializer,
    )
    def post(self, request: Request) -> Response:
        connection = connecting.connect(actor=self.actor, **self.read(ConnectSerializer))
        return Response(ConnectionSerializer(connection).data)


@extend_schema(tags=["Connector"])
class RevokeOwnToken(Endpoint):
    @extend_schema(summary="Revoke the calling token", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        if token := self.actor.token:
            revoke_token(actor=self.actor, token=token)
        return Response(status=204)


@extend_schema(tags=["Connector"])
class Machines(Endpoint):
    @extend_schema(
        summary="Check a machine in", request=CheckInSerializer, responses=MachineSerializer
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        machine = check_in(actor=self.actor, project=found, **self.read(CheckInSerializer))
        return Response(MachineSerializer(machine).data)


@extend_schema(tags=["Connector"])
class Attach(RunEndpoint):
    @extend_schema(
        summary="Start an attached run",
        request=AttachSerializer,
        responses={200: RunSerializer, 201: RunSerializer, **GONE},
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        run, is_new = attach_run(actor=self.actor, project=found, **self.read(AttachSerializer))
        return Response(self.show([run])[0], status=201 if is_new else 200)
