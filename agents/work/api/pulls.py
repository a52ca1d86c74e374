from collections.abc import Sequence
from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.api.runs import RunEndpoint
from agents.api.serializers import RunSerializer
from agents.managed.verdicts import approve_merge, close_pull_request
from agents.models import Diff
from agents.work.access import get_pull_request, pull_requests_of
from agents.work.actions import change_pull_request, report_merge
from agents.work.api.serializers import (
    ApprovalSerializer,
    CheckedSerializer,
    DiffSerializer,
    MergeSerializer,
    PullRequestChangeSerializer,
    PullRequestSerializer,
)
from agents.work.evidence import latest_checks
from agents.work.filters import PullRequestFilter
from agents.work.panel import pull_request_panels
from sessions.models import PullRequest
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint
from workspaces.errors import NotFound
from workspaces.paging import filtered


class PullRequestEndpoint(Endpoint):
    def show(self, pulls: Sequence[PullRequest]) -> Any:
        panels = pull_request_panels(pulls, viewer=self.actor)
        return PullRequestSerializer(pulls, many=True, context={"panels": panels}).data


@extend_schema(tags=["Pull requests"])
class PullRequests(PullRequestEndpoint):
    queryset = PullRequest.objects.none()  # these three are for the schema
    filter_backends = [DjangoFilterBackend]
    filterset_class = PullRequestFilter

    @extend_schema(
        summary="List pull requests, highest number first",
        responses=PullRequestSerializer(many=True),
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        pulls = pull_requests_of(self.actor, get_project(self.actor, workspace, project))
        return self.listing(filtered(PullRequestFilter(request.query_params, pulls)), self.show)


@extend_schema(tags=["Pull requests"])
class OnePullRequest(PullRequestEndpoint):
    @extend_schema(summary="Get a pull request", responses=PullRequestSerializer)
    def get(self, request: Request, workspace: str, project: str, number: int) -> Response:
        return Response(self.show([get_pull_request(self.actor, workspace, project, number)])[0])

    @extend_schema(
        summary="Set a pull request's title, branches or state",
        description="Another branch or base voids its approval.",
        request=PullRequestChangeSerializer,
        responses=PullRequestSerializer,
    )
    def put(self, request: Request, workspace: str, project: str, number: int) -> Response:
        found = get_project(self.actor, workspace, project)
        changes = self.read(PullRequestChangeSerializer)
        pull = change_pull_request(actor=self.actor, project=found, number=number, **changes)
        return Response(self.show([pull])[0])


@extend_schema(tags=["Pull requests"])
class Changes(Endpoint):
    @extend_schema(summary="Get a pull request's diff", responses=DiffSerializer)
    def get(self, request: Request, workspace: str, project: str, number: int) -> Response:
        pull = get_pull_request(self.actor, workspace, project, number)
        if diff := Diff.objects.filter(pull_request=pull).first():
            return Response(DiffSerializer(diff).data)
        raise NotFound("No managed run has read this branch yet.", code="no_diff")


@extend_schema(tags=["Pull requests"])
class Checks(Endpoint):
    @extend_schema(summary="Get a pull request's latest checks", responses=CheckedSerializer)
    def get(self, request: Request, workspace: str, project: str, number: int) -> Response:
        pull = get_pull_request(self.actor, workspace, project, number)
        checked: Any = latest_checks(self.actor, pull) or {"checks": []}
        return Response(CheckedSerializer(checked).data)


@extend_schema(tags=["Pull requests"])
class Approve(RunEndpoint):
    @extend_schema(
        summary="Approve a pull request, and queue its merge",
        request=ApprovalSerializer,
        responses=RunSerializer,
    )
    def post(self, request: Request, workspace: str, project: str, number: int) -> Response:
        found, seen = get_project(self.actor, workspace, project), self.read(ApprovalSerializer)
        run = approve_merge(actor=self.actor, project=found, number=number, **seen)
        return Response(self.show([run])[0])


@extend_schema(tags=["Pull requests"])
class Close(PullRequestEndpoint):
    @extend_schema(summary="Close a pull request", request=None, responses=PullRequestSerializer)
    def post(self, request: Request, workspace: str, project: str, number: int) -> Response:
        found = get_project(self.actor, workspace, project)
        closed = close_pull_request(actor=self.actor, project=found, number=number)
        return Response(self.show([closed])[0])


@extend_schema(tags=["Pull requests"])
class Merge(PullRequestEndpoint):
    @extend_schema(
        summary="Say that a pull request was merged",
        request=MergeSerializer,
        responses=PullRequestSerializer,
    )
    def post(self, request: Request, workspace: str, project: str, number: int) -> Response:
        found, body = get_project(self.actor, workspace, project), self.read(MergeSerializer)
        merged = report_merge(actor=self.actor, project=found, number=number, **body)
        return Response(self.show([merged])[0])
