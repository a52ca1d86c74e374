from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import RunSettings
from agents.setup.access import require_run_settings_admin
from agents.setup.run_settings import update_run_settings
from workspaces.access import get_project, require_project_role
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Count, Items, Name, Text
from workspaces.roles import ProjectRole


class RunSettingsChangeSerializer(Body):
    base = Name(required=False, allow_blank=True, help_text="Empty: the remote's default branch.")
    setup = Text(required=False, allow_blank=True, help_text="A shell script for each new clone.")
    checks = Items(child=Text(), required=False, help_text="Shell commands, each of one line.")
    reviewer = Name(required=False, allow_blank=True, help_text="Empty: the lead, or the author.")
    most_revisions = Count(required=False)


class RunSettingsSerializer(serializers.Serializer[RunSettings]):
    base = serializers.CharField()
    setup = serializers.CharField()
    checks = serializers.ListField(child=serializers.CharField())
    reviewer = serializers.CharField(allow_null=True)
    most_revisions = serializers.IntegerField()


@extend_schema(tags=["Runs"], responses=RunSettingsSerializer)
class ProjectRunSettings(Endpoint):
    @extend_schema(summary="Read a project's run settings")
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        require_project_role(self.actor, found, ProjectRole.WRITE)
        return Response(RunSettingsSerializer(RunSettings.of(found)).data)

    @extend_schema(summary="Change a project's run settings", request=RunSettingsChangeSerializer)
    def patch(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        require_run_settings_admin(self.actor, found)
        body = self.read(RunSettingsChangeSerializer)
        changed = update_run_settings(actor=self.actor, project=found, **body)
        return Response(RunSettingsSerializer(changed).data)
