from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import Execution
from agents.workflows.access import executions_of, get_execution, get_workflow
from agents.workflows.api.serializers import (
    ExecutionQuerySerializer,
    ExecutionSerializer,
    ExecutionSummarySerializer,
    RetrySerializer,
    WorkflowStartSerializer,
)
from agents.workflows.control import retry_execution, stop_execution
from agents.workflows.showing import add_costs, shown_nodes
from agents.workflows.starting import start_workflow
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint


class ExecutionEndpoint(Endpoint):
    def answer(self, execution: Execution, *, status: int = 200) -> Response:
        add_costs(self.actor, [execution])
        context = {"nodes": shown_nodes(self.actor, execution)}
        return Response(ExecutionSerializer(execution, context=context).data, status=status)


@extend_schema(tags=["Workflows"])
class Start(ExecutionEndpoint):
    @extend_schema(
        summary="Start a workflow",
        request=WorkflowStartSerializer,
        responses={200: ExecutionSerializer, 201: ExecutionSerializer},
    )
    def post(self, request: Request, workspace: str, project: str, name: str) -> Response:
        found = get_project(self.actor, workspace, project)
        workflow = get_workflow(self.actor, found, name)
        execution, is_new = start_workflow(
            actor=self.actor, project=found, source=workflow, **self.read(WorkflowStartSerializer)
        )
        return self.answer(execution, status=201 if is_new else 200)


@extend_schema(tags=["Workflows"])
class Executions(Endpoint):
    @extend_schema(
        summary="List executions, newest first",
        parameters=[ExecutionQuerySerializer],
        responses=ExecutionSummarySerializer(many=True),
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        rows = executions_of(self.actor, get_project(self.actor, workspace, project))
        if name := self.read(ExecutionQuerySerializer, request.query_params).get("workflow"):
            rows = rows.filter(name=name)
        return self.listing(rows, self.show)

    def show(self, executions: Sequence[Execution]) -> Any:
        add_costs(self.actor, executions)
        return ExecutionSummarySerializer(executions, many=True).data


@extend_schema(tags=["Workflows"])
class OneExecution(ExecutionEndpoint):
    @extend_schema(summary="Get an execution, with its nodes", responses=ExecutionSerializer)
    def get(self, request: Request, id: str) -> Response:
        return self.answer(get_execution(self.actor, id))


@extend_schema(tags=["Workflows"])
class Stop(ExecutionEndpoint):
    @extend_schema(summary="Stop an execution", request=None, responses=ExecutionSerializer)
    def post(self, request: Request, id: str) -> Response:
        execution = get_execution(self.actor, id)
        return self.answer(stop_execution(actor=self.actor, execution=execution))


@extend_schema(tags=["Workflows"])
class Retry(ExecutionEndpoint):
    @extend_schema(
        summary="Retry from a node that failed or was stopped",
        request=RetrySerializer,
        responses=ExecutionSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        execution, body = get_execution(self.actor, id), self.read(RetrySerializer)
        return self.answer(retry_execution(actor=self.actor, execution=execution, **body))
