"""A run's prompt, and its plan."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.access import get_run
from agents.work.api.serializers import PlanVerdictSerializer, PromptSerializer, ProposalsSerializer
from agents.work.plans import proposals_of, settle_plan
from agents.work.prompts import prompt_of
from workspaces.api.endpoint import Endpoint


@extend_schema(tags=["Runs"])
class RunPrompt(Endpoint):
    @extend_schema(summary="Get a run's whole prompt, in its parts", responses=PromptSerializer)
    def get(self, request: Request, id: str) -> Response:
        return Response(PromptSerializer(prompt_of(self.actor, get_run(self.actor, id))).data)


@extend_schema(tags=["Tasks"])
class Plan(Endpoint):
    @extend_schema(summary="Get the tasks that a plan run proposes", responses=ProposalsSerializer)
    def get(self, request: Request, id: str) -> Response:
        proposals = proposals_of(get_run(self.actor, id))
        return Response(ProposalsSerializer({"proposals": proposals}).data)

    @extend_schema(
        summary="Accept or decline proposed tasks",
        request=PlanVerdictSerializer,
        responses=ProposalsSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        run = get_run(self.actor, id)
        settle_plan(actor=self.actor, run=run, **self.read(PlanVerdictSerializer))
        return self.get(request, id)
