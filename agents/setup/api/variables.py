"""Secrets and variables: a project's, or without one the workspace's."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspaces.access import one
from workspaces.actions.variables import delete_variable, set_variable
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Flag, Text
from workspaces.environment import variables_place


class NewValueSerializer(Body):
    value = Text(allow_blank=True)
    secret = Flag(source="is_secret", required=False, help_text="Default: true.")


class VariableSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    secret = serializers.BooleanField(source="is_secret")
    value = serializers.CharField(
        source="plain_value", allow_null=True, help_text="Always null for a secret."
    )
    readable = serializers.BooleanField(
        source="is_readable", help_text="False when the server has lost the key. Set it again."
    )
    updated_at = serializers.DateTimeField()


@extend_schema(tags=["Secrets"])
class Variables(Endpoint):
    @extend_schema(summary="List secrets and variables", responses=VariableSerializer(many=True))
    def get(self, request: Request, workspace: str, project: str = "") -> Response:
        home, within = variables_place(self.actor, workspace, project)
        variables = home.variables.filter(project=within)
        return self.listing(variables, lambda page: VariableSerializer(page, many=True).data)


@extend_schema(tags=["Secrets"])
class OneVariable(Endpoint):
    @extend_schema(
        summary="Set a secret or a variable",
        request=NewValueSerializer,
        responses={200: VariableSerializer, 201: VariableSerializer},
    )
    def put(self, request: Request, workspace: str, name: str, project: str = "") -> Response:
        home, within = variables_place(self.actor, workspace, project)
        body = self.read(NewValueSerializer)
        variable, is_new = set_variable(
            actor=self.actor, workspace=home, project=within, name=name, **body
        )
        return Response(VariableSerializer(variable).data, status=201 if is_new else 200)

    @extend_schema(summary="Delete a secret or a variable", responses={204: None})
    def delete(self, request: Request, workspace: str, name: str, project: str = "") -> Response:
        home, within = variables_place(self.actor, workspace, project)
        variable = one(home.variables.filter(project=within), name=name)
        delete_variable(actor=self.actor, variable=variable)
        return Response(status=204)
