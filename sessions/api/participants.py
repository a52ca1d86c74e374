"""Who takes part in a session."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from sessions.actions.participants import add_participant, assign, remove_participant
from sessions.api.serializers import SessionSerializer
from sessions.api.views import SessionEndpoint
from sessions.lookup import get_session
from sessions.models import Participant
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Name


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    user = serializers.CharField()

    class Meta:
        model = Participant
        fields = ["user", "joined_at"]


class PersonSerializer(Body):
    user = Name(help_text="A username.")


class AssigneeSerializer(Body):
    user = Name(required=False, allow_blank=True, help_text="A username. Null: no one.")


@extend_schema(tags=["Sessions"])
class Participants(Endpoint):
    @extend_schema(summary="List who takes part", responses=ParticipantSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        participants = (
            get_session(self.actor, id).participants.select_related("user").order_by("pk")
        )
        return self.listing(participants, lambda page: ParticipantSerializer(page, many=True).data)

    @extend_schema(summary="Join, or add someone", request=PersonSerializer, responses={204: None})
    def post(self, request: Request, id: str) -> Response:
        session, username = get_session(self.actor, id), self.read(PersonSerializer)["user"]
        add_participant(actor=self.actor, session=session, username=username)
        return Response(status=204)


@extend_schema(tags=["Sessions"])
class Leave(Endpoint):
    @extend_schema(
        summary="Leave, or remove someone", request=PersonSerializer, responses={204: None}
    )
    def post(self, request: Request, id: str) -> Response:
        session, username = get_session(self.actor, id), self.read(PersonSerializer)["user"]
        remove_participant(actor=self.actor, session=session, username=username)
        return Response(status=204)


@extend_schema(tags=["Sessions"])
class Assign(SessionEndpoint):
    @extend_schema(summary="Assign it", request=AssigneeSerializer, responses=SessionSerializer)
    def post(self, request: Request, id: str) -> Response:
        session, body = get_session(self.actor, id), self.read(AssigneeSerializer)
        assign(actor=self.actor, session=session, username=body.get("user", ""))
        return Response(self.show([session])[0])
