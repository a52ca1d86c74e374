"""A project's connection to GitHub, and the webhook that GitHub calls."""

from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.github.connecting import connect, disconnect, get_connection, queue_sync, renew_secret
from agents.github.linking import link_account, unlink_account
from agents.github.receiving import receive
from agents.models import GitHubAccount, GitHubConnection
from workspaces.access import get_project, one, require_workspace_admin
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Name, Text
from workspaces.models import Project

ONLY_LOCALLY = "Default: from the remote. Needs WATCHKEEP_ALLOW_LOCAL_REMOTES."


class NewGitHubConnectionSerializer(Body):
    token = Text(write_only=True)
    api_url = Text(required=False, allow_blank=True, help_text=ONLY_LOCALLY)
    repository = Text(required=False, allow_blank=True, help_text=ONLY_LOCALLY)


class GitHubConnectionSerializer(serializers.ModelSerializer[GitHubConnection]):
    is_current = serializers.BooleanField(help_text="False once the project's remote has changed.")
    webhook_url = serializers.URLField()

    class Meta:
        model = GitHubConnection
        fields = [
            *("repository", "api_url", "account_login", "is_current", "webhook_url", "synced_at"),
            *("last_delivery_at", "last_event", "last_error_at", "last_error"),
        ]


class GitHubSecretSerializer(serializers.Serializer[Any]):
    webhook_secret = serializers.CharField(allow_null=True, help_text="Only when it is new.")


class GitHubConnectedSerializer(GitHubConnectionSerializer, GitHubSecretSerializer):
    class Meta(GitHubConnectionSerializer.Meta):
        fields = [*GitHubConnectionSerializer.Meta.fields, "webhook_secret"]


class NewGitHubAccountSerializer(Body):
    login = Name()
    user = Name(help_text="The person's username in Watchkeep.")


class GitHubAccountSerializer(serializers.ModelSerializer[GitHubAccount]):
    user = serializers.CharField()

    class Meta:
        model = GitHubAccount
        fields = ["id", "github_id", "login", "user"]


class GitHubReceiptSerializer(serializers.Serializer[Any]):
    result = serializers.CharField(help_text="queued, repeated or ignored")


class AdminEndpoint(Endpoint):
    def administered(self, workspace: str, project: str) -> Project:
        found = get_project(self.actor, workspace, project)
        require_workspace_admin(self.actor, found.workspace)
        return found


@extend_schema(tags=["GitHub"])
class Connection(AdminEndpoint):
    @extend_schema(summary="Read a project's connection", responses=GitHubConnectionSerializer)
    def get(self, request: Request, **names: str) -> Response:
        connection = get_connection(self.actor, self.administered(**names))
        return Response(GitHubConnectionSerializer(connection).data)

    @extend_schema(
        summary="Connect a project, or replace its token",
        request=NewGitHubConnectionSerializer,
        responses=GitHubConnectedSerializer,
    )
    def put(self, request: Request, **names: str) -> Response:
        project, body = self.administered(**names), self.read(NewGitHubConnectionSerializer)
        connection, secret = connect(actor=self.actor, project=project, **body)
        return Response({**GitHubConnectionSerializer(connection).data, "webhook_secret": secret})

    @extend_schema(summary="Disconnect a project", responses={204: None})
    def delete(self, request: Request, **names: str) -> Response:
        disconnect(actor=self.actor, project=self.administered(**names))
        return Response(status=204)


@extend_schema(tags=["GitHub"], request=None)
class WebhookSecret(AdminEndpoint):
    @extend_schema(summary="Replace the webhook's secret", responses=GitHubSecretSerializer)
    def post(self, request: Request, **names: str) -> Response:
        secret = renew_secret(actor=self.actor, project=self.administered(**names))
        return Response({"webhook_secret": secret})


@extend_schema(tags=["GitHub"], request=None)
class Sync(AdminEndpoint):
    @extend_schema(summary="Catch up with GitHub, in the background", responses={202: None})
    def post(self, request: Request, **names: str) -> Response:
        queue_sync(actor=self.actor, project=self.administered(**names))
        return Response(status=202)


@extend_schema(tags=["GitHub"])
class Accounts(AdminEndpoint):
    @extend_schema(summary="List linked accounts", responses=GitHubAccountSerializer(many=True))
    def get(self, request: Request, **names: str) -> Response:
        links = get_connection(self.actor, self.administered(**names)).accounts()
        return self.listing(links, lambda page: GitHubAccountSerializer(page, many=True).data)

    @extend_schema(
        summary="Link a GitHub account to a person",
        request=NewGitHubAccountSerializer,
        responses={201: GitHubAccountSerializer},
    )
    def post(self, request: Request, **names: str) -> Response:
        project, body = self.administered(**names), self.read(NewGitHubAccountSerializer)
        link = link_account(actor=self.actor, project=project, **body)
        return Response(GitHubAccountSerializer(link).data, status=201)


@extend_schema(tags=["GitHub"])
class OneAccount(AdminEndpoint):
    @extend_schema(summary="Unlink a GitHub account", responses={204: None})
    def delete(self, request: Request, account: int, **names: str) -> Response:
        unlink_account(actor=self.actor, project=self.administered(**names), account=account)
        return Response(status=204)


@extend_schema(tags=["GitHub"])
class Webhook(Endpoint):
    """The signature stands in for a token. GitHub does not retry, so nothing is throttled."""

    authentication_classes = permission_classes = throttle_classes = ()

    @extend_schema(
        summary="Take an event from GitHub",
        parameters=[
            OpenApiParameter(name, location=OpenApiParameter.HEADER, required=True)
            for name in ("X-GitHub-Event", "X-Hub-Signature-256")
        ],
        request=OpenApiTypes.OBJECT,
        responses={202: GitHubReceiptSerializer},
    )
    def post(self, request: Request, id: str) -> Response:
        result = receive(
            connection=one(GitHubConnection.objects.select_related("project"), pk=id),
            name=request.headers.get("X-GitHub-Event", ""),
            signature=request.headers.get("X-Hub-Signature-256", ""),
            content_type=request.content_type.partition(";")[0].strip().lower(),
            body=request.body,
        )
        return Response({"result": result}, status=202)


GITHUB = "repos/<str:workspace>/<str:project>/github"

urlpatterns = [
    path(GITHUB, Connection.as_view(), name="api-github"),
    path(f"{GITHUB}/secret", WebhookSecret.as_view(), name="api-github-secret"),
    path(f"{GITHUB}/sync", Sync.as_view(), name="api-github-sync"),
    path(f"{GITHUB}/accounts", Accounts.as_view(), name="api-github-accounts"),
    path(f"{GITHUB}/accounts/<int:account>", OneAccount.as_view(), name="api-github-account"),
    path("github/webhooks/<str:id>", Webhook.as_view(), name="api-github-webhook"),
]
