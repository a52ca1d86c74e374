from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.workflows.access import get_workflow, require_editor, workflows_of
from agents.workflows.api.serializers import (
    WorkflowFileSerializer,
    WorkflowSerializer,
    WorkflowSummarySerializer,
)
from agents.workflows.files.errors import quoted
from agents.workflows.files.parsing import parse
from agents.workflows.storing import delete_workflow, save_workflow
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint
from workspaces.errors import Invalid


@extend_schema(tags=["Workflows"])
class Workflows(Endpoint):
    @extend_schema(summary="List workflows", responses=WorkflowSummarySerializer(many=True))
    def get(self, request: Request, workspace: str, project: str) -> Response:
        rows = workflows_of(self.actor, get_project(self.actor, workspace, project)).defer("text")
        return self.listing(rows, lambda page: WorkflowSummarySerializer(page, many=True).data)


@extend_schema(tags=["Workflows"])
class OneWorkflow(Endpoint):
    @extend_schema(summary="Get a workflow", responses=WorkflowSerializer)
    def get(self, request: Request, workspace: str, project: str, name: str) -> Response:
        found = get_project(self.actor, workspace, project)
        return Response(WorkflowSerializer(get_workflow(self.actor, found, name)).data)

    @extend_schema(
        summary="Create or replace a workflow",
        request=WorkflowFileSerializer,
        responses={200: WorkflowSerializer, 201: WorkflowSerializer},
    )
    def put(self, request: Request, workspace: str, project: str, name: str) -> Response:
        found = get_project(self.actor, workspace, project)
        require_editor(self.actor, found)
        body = self.read(WorkflowFileSerializer)
        if (own := parse(body["text"]).name) != name:
            raise Invalid(f"The file's name is {quoted(own)}, but the address has {quoted(name)}.")
        stored = workflows_of(self.actor, found).filter(name=name).first()
        workflow = save_workflow(
            actor=self.actor,
            project=found,
            content=body["text"],
            replacing=stored,
            version=body.get("version"),
        )
        return Response(WorkflowSerializer(workflow).data, status=200 if stored else 201)

    @extend_schema(summary="Delete a workflow; its executions stay", responses={204: None})
    def delete(self, request: Request, workspace: str, project: str, name: str) -> Response:
        found = get_project(self.actor, workspace, project)
        delete_workflow(actor=self.actor, workflow=get_workflow(self.actor, found, name))
        return Response(status=204)
