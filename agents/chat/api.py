"""What a conversation adds to the routes of runs."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.access import get_run, get_run_to_report
from agents.api.runs import RunEndpoint
from agents.api.serializers import RunSerializer
from agents.chat.permissions import answer_permission
from agents.chat.streaming import show_draft
from agents.chat.talking import change_model, end_chat, resume
from agents.models import Permission
from sessions.lookup import get_session
from workspaces.access import require_workspace_role
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Count, Name, Text
from workspaces.roles import WorkspaceRole


class DraftSerializer(Body):
    key = Name(help_text="Of the entry that the message will become.")
    text = Text(allow_blank=True, help_text="All of the message so far.")


class ResumeSerializer(Body):
    agent = Name(required=False, allow_blank=True, help_text="By default, the session's last.")


class ModelSerializer(Body):
    model = Name()


class ModelsSerializer(serializers.Serializer[object]):
    model = serializers.CharField()
    offered = serializers.ListField(child=serializers.CharField())


class OptionSerializer(serializers.Serializer[object]):
    name = serializers.CharField()
    kind = serializers.CharField(help_text="As in ACP: `allow_once`, `reject_once` and so on.")


class PermissionSerializer(serializers.ModelSerializer[Permission]):
    options = OptionSerializer(many=True)
    answered_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Permission
        fields = [
            *("id", "title", "entry_key", "options", "created_at"),
            *("chosen", "answered_by", "settled_at"),
        ]


class ChoiceSerializer(Body):
    option = Count(help_text="Its index among `options`.")


@extend_schema(tags=["Chat"])
class Resume(RunEndpoint):
    @extend_schema(
        summary="Carry a session on as a conversation",
        description="The answer is its chat run: a new one, or the one that is under way.",
        request=ResumeSerializer,
        responses=RunSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        session = get_session(self.actor, id)
        run = resume(actor=self.actor, session=session, **self.read(ResumeSerializer))
        return Response(self.show([run])[0])


@extend_schema(tags=["Chat"])
class End(RunEndpoint):
    @extend_schema(
        summary="Release the sandbox of a chat that is between turns",
        request=None,
        responses=RunSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        end_chat(actor=self.actor, run=get_run(self.actor, id))
        return Response(self.show([get_run(self.actor, id)])[0])


@extend_schema(tags=["Chat"])
class Model(RunEndpoint):
    @extend_schema(summary="Get a chat's model, and those on offer", responses=ModelsSerializer)
    def get(self, request: Request, id: str) -> Response:
        run = get_run(self.actor, id)
        require_workspace_role(self.actor, run.project.workspace, WorkspaceRole.MEMBER)
        offered = run.job.offered_models if run.is_managed else []
        return Response({"model": run.model, "offered": offered})

    @extend_schema(
        summary="Change a chat's model, from its next turn on",
        request=ModelSerializer,
        responses=RunSerializer,
    )
    def put(self, request: Request, id: str) -> Response:
        run = get_run(self.actor, id)
        changed = change_model(actor=self.actor, run=run, **self.read(ModelSerializer))
        return Response(self.show([changed])[0])


@extend_schema(tags=["Chat"])
class Permissions(Endpoint):
    @extend_schema(
        summary="List what a chat's agent has asked permission for",
        responses=PermissionSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        asked = get_run(self.actor, id).permissions.select_related("answered_by")
        return self.listing(asked, lambda page: PermissionSerializer(page, many=True).data)


@extend_schema(tags=["Chat"])
class PermissionAnswer(Endpoint):
    @extend_schema(
        summary="Answer a request for permission",
        request=ChoiceSerializer,
        responses=PermissionSerializer,
    )
    def put(self, request: Request, id: str, permission: str) -> Response:
        run = get_run(self.actor, id)
        choice = self.read(ChoiceSerializer)
        answered = answer_permission(actor=self.actor, run=run, permission_id=permission, **choice)
        return Response(PermissionSerializer(answered).data)


@extend_schema(tags=["Chat"])
class Draft(Endpoint):
    @extend_schema(
        summary="Show open pages a reply that is being written",
        description="It is not stored. Report the finished message as an entry.",
        request=DraftSerializer,
        responses={204: None},
    )
    def post(self, request: Request, id: str) -> Response:
        run = get_run_to_report(self.actor, id)
        show_draft(actor=self.actor, run=run, **self.read(DraftSerializer))
        return Response(status=204)


urlpatterns = [
    path("sessions/<str:id>/resume", Resume.as_view(), name="api-resume"),
    path("runs/<str:id>/end", End.as_view(), name="api-end-chat"),
    path("runs/<str:id>/model", Model.as_view(), name="api-chat-model"),
    path("runs/<str:id>/permissions", Permissions.as_view(), name="api-permissions"),
    path(
        "runs/<str:id>/permissions/<str:permission>",
        PermissionAnswer.as_view(),
        name="api-permission",
    ),
    path("runs/<str:id>/draft", Draft.as_view(), name="api-draft"),
]
