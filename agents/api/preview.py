"""The briefing that a run would get, with its guidance on workflows."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.workflows.guidance import guidance_in
from memory.access import require_previewer
from memory.api.serializers import PreviewQuerySerializer, PreviewSerializer
from memory.briefings.choosing import Recipient
from memory.briefings.preview import preview
from workspaces.access import agent_named, get_project
from workspaces.api.endpoint import Endpoint


@extend_schema(tags=["Memory"])
class PreviewBriefing(Endpoint):
    @extend_schema(
        summary="Preview a briefing, with why each item is in or out",
        parameters=[PreviewQuerySerializer],
        responses=PreviewSerializer,
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        require_previewer(self.actor, found)
        query = self.read(PreviewQuerySerializer, request.query_params)
        agent = agent_named(found.workspace, query["agent"]) if "agent" in query else None
        recipient = Recipient(
            actor=self.actor,
            project=found,
            agent=agent,
            harness=query.get("harness", ""),
            guidance=guidance_in(found),
        )
        return Response(PreviewSerializer(preview(recipient, task=query.get("task", ""))).data)
