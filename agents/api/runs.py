"""Starting, listing and reading runs."""

from collections.abc import Sequence
from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.access import get_run
from agents.actions.messages import has_undelivered, queued_for
from agents.actions.starting import start_run
from agents.api.serializers import (
    BriefingSerializer,
    MessageSerializer,
    NewRunSerializer,
    RunSerializer,
    StartedRunSerializer,
    StepSerializer,
)
from agents.diagnostics import diagnostics_of
from agents.filters import RunFilter
from agents.managed.starting import start_managed_run
from agents.models import Run
from memory.briefings.text import briefing_text
from sessions.costs import add_usage
from sessions.lookup import get_session
from workspaces.access import get_project, get_workspace, require_workspace_role
from workspaces.api.endpoint import Endpoint
from workspaces.api.pagination import FullPages
from workspaces.errors import Invalid
from workspaces.paging import filtered
from workspaces.roles import WorkspaceRole


class RunEndpoint(Endpoint):
    def show(self, runs: Sequence[Run]) -> Any:
        add_usage(self.actor, runs, by="run_id")
        return RunSerializer(runs, many=True).data


class RunListing(RunEndpoint):
    queryset = Run.objects.none()  # these three are for the schema
    filter_backends = [DjangoFilterBackend]
    filterset_class = RunFilter

    def list_runs(self, runs: Any) -> Response:
        visible = runs.visible_to(self.actor).for_display()
        return self.listing(filtered(RunFilter(self.request.query_params, visible)), self.show)


@extend_schema(tags=["Runs"])
class ProjectRuns(RunListing):
    @extend_schema(summary="List runs, those under way first", responses=RunSerializer(many=True))
    def get(self, request: Request, workspace: str, project: str) -> Response:
        return self.list_runs(get_project(self.actor, workspace, project).runs.unarchived())

    @extend_schema(
        summary="Start a run",
        description="You report it, unless it is `managed`. Then the answer has no token.",
        request=NewRunSerializer,
        responses={200: StartedRunSerializer, 201: StartedRunSerializer},
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found, wish = get_project(self.actor, workspace, project), self.read(NewRunSerializer)
        if wish.pop("managed", False):
            wish.pop("harness", None)  # its agent has one
            run, is_new = start_managed_run(actor=self.actor, project=found, **wish)
            body = self.show([run])[0] | {"briefing": briefing_text(self.actor, run.briefing)}
            return Response(body, status=201 if is_new else 200)
        if wish.pop("seed", ""):
            raise Invalid("Only a managed chat has a seed.", field="seed")
        started = start_run(actor=self.actor, project=found, **wish)
        messages = queued_for(started.run) if has_undelivered(started.run) else []
        body = self.show([started.run])[0] | {
            "token": started.token,
            "briefing": started.briefing,
            "messages": MessageSerializer(messages, many=True).data,
        }
        return Response(body, status=201 if started.is_new else 200)


@extend_schema(tags=["Runs"])
class Fleet(RunListing):
    @extend_schema(summary="List a workspace's runs", responses=RunSerializer(many=True))
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        return self.list_runs(Run.objects.unarchived().filter(project__workspace=found))


@extend_schema(tags=["Runs"])
class OneRun(RunEndpoint):
    @extend_schema(summary="Get a run", responses=RunSerializer)
    def get(self, request: Request, id: str) -> Response:
        return Response(self.show([get_run(self.actor, id)])[0])


@extend_schema(tags=["Runs"])
class Steps(Endpoint):
    pagination_class = FullPages

    @extend_schema(
        summary="List a run's latest steps, in order", responses=StepSerializer(many=True)
    )
    def get(self, request: Request, id: str) -> Response:
        steps = get_run(self.actor, id).steps.all()
        return self.listing(steps, lambda page: StepSerializer(page, many=True).data)


@extend_schema(tags=["Sessions"])
class Diagnostics(Endpoint):
    @extend_schema(
        summary="Get where and how a session runs",
        description='For members. What is not known is "unknown".',
        responses={200: {"type": "object", "additionalProperties": {}}},
    )
    def get(self, request: Request, id: str) -> Response:
        session = get_session(self.actor, id)
        require_workspace_role(self.actor, session.project.workspace, WorkspaceRole.MEMBER)
        facts = diagnostics_of(session)
        return Response({f.name: f.value if isinstance(f.value, list) else str(f) for f in facts})


@extend_schema(tags=["Runs"])
class RunBriefing(Endpoint):
    @extend_schema(summary="Get the briefing that a run was given", responses=BriefingSerializer)
    def get(self, request: Request, id: str) -> Response:
        return Response({"text": briefing_text(self.actor, get_run(self.actor, id).briefing)})
