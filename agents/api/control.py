"""The two directions of a run under way: its reports, and people's Stop and messages."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.access import get_run, get_run_to_report, messages_of
from agents.actions.lifecycle import stop_run
from agents.actions.reporting import report
from agents.api.runs import RunEndpoint
from agents.api.serializers import (
    AnswerSerializer,
    MessageSerializer,
    NewMessageSerializer,
    ReportSerializer,
    RunSerializer,
)
from agents.managed.questions import message_run
from workspaces.api.endpoint import Endpoint


@extend_schema(tags=["Runs"])
class Report(Endpoint):
    open_to_ended_runs = True
    answers = AnswerSerializer()  # a new one would copy all its fields

    @extend_schema(
        summary="Report progress, and hear of Stop and messages",
        request=ReportSerializer,
        responses=AnswerSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        run = get_run_to_report(self.actor, id)
        answer = report(actor=self.actor, run=run, **self.read(ReportSerializer))
        return Response(self.answers.to_representation(answer))


@extend_schema(tags=["Runs"])
class Stop(RunEndpoint):
    @extend_schema(
        summary="Ask a run to stop",
        description="Its state is `stopping` until its side reports the status `stopped`.",
        request=None,
        responses=RunSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        run = stop_run(actor=self.actor, run=get_run(self.actor, id))
        return Response(self.show([run])[0])


@extend_schema(tags=["Runs"])
class Messages(Endpoint):
    @extend_schema(summary="List a run's messages", responses=MessageSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        messages = messages_of(get_run(self.actor, id))
        return self.listing(messages, lambda page: MessageSerializer(page, many=True).data)

    @extend_schema(
        summary="Message a run", request=NewMessageSerializer, responses={201: MessageSerializer}
    )
    def post(self, request: Request, id: str) -> Response:
        run = get_run(self.actor, id)
        message = message_run(actor=self.actor, run=run, **self.read(NewMessageSerializer))
        return Response(MessageSerializer(message).data, status=201)
