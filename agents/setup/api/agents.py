"""A workspace's agents, and testing one."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import Trial
from agents.models.trials import TrialState
from agents.setup.editing import add_agent, change_agent
from agents.setup.trials import start_trial
from workspaces.access import get_workspace, one, require_person
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Choice, Flag, Items, Name, Text
from workspaces.errors import NotFound
from workspaces.models import Agent, Workspace
from workspaces.models.agents import Preset
from workspaces.roles import WorkspaceRole

HARNESSES = ["", *Preset.values]


class AgentChangeSerializer(Body):
    name = Text(required=False, max_length=60)
    role = Text(required=False, allow_blank=True, max_length=60)
    lead = Flag(source="is_lead", required=False, help_text="True moves the lead to this agent.")
    harness = Choice(HARNESSES, required=False, help_text="Takes the command's place.")
    command = Items(
        child=Text(allow_blank=True, trim_whitespace=False),
        required=False,
        help_text="Another ACP program and its arguments. Takes the harness's place.",
    )
    model = Name(required=False, allow_blank=True)
    instructions = Text(required=False, allow_blank=True)
    memory_on = Flag(required=False)
    shares_memory_with = Name(
        required=False, allow_blank=True, help_text="An agent's name. Empty: no other agent."
    )


class NewAgentSerializer(AgentChangeSerializer):
    name = Text(max_length=60)


class AgentSerializer(serializers.Serializer[Agent]):
    id = serializers.CharField()
    name = serializers.CharField()
    role = serializers.CharField()
    lead = serializers.BooleanField(source="is_lead")
    harness = serializers.CharField()
    startable = serializers.BooleanField(source="is_startable")
    model = serializers.CharField()
    instructions = serializers.CharField()
    memory_on = serializers.BooleanField()
    shares_memory_with = serializers.CharField(source="shares_memory_with.name", default="")
    created_at = serializers.DateTimeField()


class WholeAgentSerializer(AgentSerializer):
    command = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="For workspace admins only."
    )


class NewTrialSerializer(Body):
    project = Name(required=False, help_text="The short name of a project, for its secrets too.")


class TrialSerializer(serializers.Serializer[Trial]):
    state = serializers.ChoiceField(TrialState.choices)
    problem = serializers.CharField(help_text="The cause, with its fix.")
    project = serializers.CharField(source="project.slug", allow_null=True)
    outdated = serializers.BooleanField(source="is_outdated")
    program = serializers.CharField()
    version = serializers.CharField()
    model = serializers.CharField()
    models_offered = serializers.ListField(child=serializers.CharField())
    steers = serializers.BooleanField(allow_null=True)
    reply = serializers.CharField()
    queued_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)


class AgentEndpoint(Endpoint):
    def workspace_for(self, role: WorkspaceRole, slug: str) -> Workspace:
        found = get_workspace(self.actor, slug, needs=role)
        if role == WorkspaceRole.ADMIN:
            require_person(self.actor)
        return found

    def show(self, agent: Agent) -> dict[str, Any]:
        """A command may name the server's files."""
        is_admin = self.actor.has_workspace_role(agent.workspace_id, WorkspaceRole.ADMIN)
        is_whole = is_admin and not self.actor.is_agent
        return (WholeAgentSerializer if is_whole else AgentSerializer)(agent).data


@extend_schema(tags=["Agents"])
class Agents(AgentEndpoint):
    @extend_schema(summary="List agents", responses=WholeAgentSerializer(many=True))
    def get(self, request: Request, workspace: str) -> Response:
        agents = self.workspace_for(WorkspaceRole.MEMBER, workspace).agents.all()
        agents = agents.select_related("shares_memory_with")
        return self.listing(agents, lambda page: [self.show(agent) for agent in page])

    @extend_schema(
        summary="Add an agent", request=NewAgentSerializer, responses={201: WholeAgentSerializer}
    )
    def post(self, request: Request, workspace: str) -> Response:
        found = self.workspace_for(WorkspaceRole.ADMIN, workspace)
        agent = add_agent(actor=self.actor, workspace=found, **self.read(NewAgentSerializer))
        return Response(self.show(agent), status=201)


@extend_schema(tags=["Agents"], responses=WholeAgentSerializer)
class OneAgent(AgentEndpoint):
    @extend_schema(summary="Read an agent")
    def get(self, request: Request, workspace: str, agent: int) -> Response:
        agents = self.workspace_for(WorkspaceRole.MEMBER, workspace).agents.all()
        return Response(self.show(one(agents, pk=agent)))

    @extend_schema(summary="Change an agent", request=AgentChangeSerializer)
    def patch(self, request: Request, workspace: str, agent: int) -> Response:
        found = one(self.workspace_for(WorkspaceRole.ADMIN, workspace).agents.all(), pk=agent)
        change_agent(actor=self.actor, agent=found, **self.read(AgentChangeSerializer))
        return Response(self.show(found))


@extend_schema(tags=["Agents"])
class AgentTrial(AgentEndpoint):
    @extend_schema(summary="Read an agent's latest test", responses=TrialSerializer)
    def get(self, request: Request, workspace: str, agent: int) -> Response:
        found = one(self.workspace_for(WorkspaceRole.ADMIN, workspace).agents.all(), pk=agent)
        if trial := Trial.objects.filter(agent=found).first():
            return Response(TrialSerializer(trial).data)
        raise NotFound(f"{found} has not been tested.")

    @extend_schema(
        summary="Test an agent", request=NewTrialSerializer, responses={202: TrialSerializer}
    )
    def post(self, request: Request, workspace: str, agent: int) -> Response:
        found = one(self.workspace_for(WorkspaceRole.ADMIN, workspace).agents.all(), pk=agent)
        trial = start_trial(actor=self.actor, agent=found, **self.read(NewTrialSerializer))
        return Response(TrialSerializer(trial).data, status=202)
