"""A project's connection to GitHub, and the webhook that GitHub calls."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.github.connecting import (
    administered,
    connect,
    disconnect,
    get_connection,
    queue_sync,
    renew_secret,
)
from agents.github.incoming.receiving import receive
from agents.github.linking import link_account, unlink_account
from agents.github.serializers import (
    GitHubAccountSerializer,
    GitHubConnectedSerializer,
    GitHubConnectionSerializer,
    GitHubReceiptSerializer,
    GitHubSecretSerializer,
    NewGitHubAccountSerializer,
    NewGitHubConnectionSerializer,
)
from agents.models import GitHubConnection
from workspaces.access import one
from workspaces.api.endpoint import Endpoint


@extend_schema(tags=["GitHub"])
class Connection(Endpoint):
    @extend_schema(summary="Read a project's connection", responses=GitHubConnectionSerializer)
    def get(self, request: Request, **names: str) -> Response:
        connection = get_connection(self.actor, administered(self.actor, **names))
        return Response(GitHubConnectionSerializer(connection).data)

    @extend_schema(
        summary="Connect a project, or replace its token",
        request=NewGitHubConnectionSerializer,
        responses=GitHubConnectedSerializer,
    )
    def put(self, request: Request, **names: str) -> Response:
        project = administered(self.actor, **names)
        body = self.read(NewGitHubConnectionSerializer)
        connection, secret = connect(actor=self.actor, project=project, **body)
        return Response({**GitHubConnectionSerializer(connection).data, "webhook_secret": secret})

    @extend_schema(summary="Disconnect a project", responses={204: None})
    def delete(self, request: Request, **names: str) -> Response:
        disconnect(actor=self.actor, project=administered(self.actor, **names))
        return Response(status=204)


@extend_schema(tags=["GitHub"], request=None)
class WebhookSecret(Endpoint):
    @extend_schema(summary="Replace the webhook's secret", responses=GitHubSecretSerializer)
    def post(self, request: Request, **names: str) -> Response:
        secret = renew_secret(actor=self.actor, project=administered(self.actor, **names))
        return Response({"webhook_secret": secret})


@extend_schema(tags=["GitHub"], request=None)
class Sync(Endpoint):
    @extend_schema(summary="Catch up with GitHub, in the background", responses={202: None})
    def post(self, request: Request, **names: str) -> Response:
        queue_sync(actor=self.actor, project=administered(self.actor, **names))
        return Response(status=202)


@extend_schema(tags=["GitHub"])
class Accounts(Endpoint):
    @extend_schema(summary="List linked accounts", responses=GitHubAccountSerializer(many=True))
    def get(self, request: Request, **names: str) -> Response:
        links = get_connection(self.actor, administered(self.actor, **names)).accounts()
        return self.listing(links, lambda page: GitHubAccountSerializer(page, many=True).data)

    @extend_schema(
        summary="Link a GitHub account to a person",
        request=NewGitHubAccountSerializer,
        responses={201: GitHubAccountSerializer},
    )
    def post(self, request: Request, **names: str) -> Response:
        project = administered(self.actor, **names)
        body = self.read(NewGitHubAccountSerializer)
        link = link_account(actor=self.actor, project=project, **body)
        return Response(GitHubAccountSerializer(link).data, status=201)


@extend_schema(tags=["GitHub"])
class OneAccount(Endpoint):
    @extend_schema(summary="Unlink a GitHub account", responses={204: None})
    def delete(self, request: Request, account: int, **names: str) -> Response:
        unlink_account(actor=self.actor, project=administered(self.actor, **names), account=account)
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
