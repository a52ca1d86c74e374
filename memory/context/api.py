from collections.abc import Iterable

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import switches
from memory.context.actions import FIELDS, edit_context
from memory.context.reading import Profile, profile_of
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Choice, Items, Name, Text
from workspaces.models import Project


def _lines(help_text: str) -> Text:
    return Text(
        required=False,
        allow_blank=True,
        max_length=settings.LIMITS.entry_chars,
        help_text=help_text,
    )


class ShortNames(serializers.ListField):
    child = serializers.CharField()

    def to_representation(self, data: Iterable[Project]) -> list[str]:
        return [project.slug for project in data]


class ContextChangeSerializer(Body):
    stack = _lines("One item on each line.")
    owners = _lines("One item on each line.")
    environments = _lines("A name and an address on each line.")
    uses = Items(child=Name(), required=False, help_text="Short names of the workspace's projects.")
    from_repository = Items(
        child=Choice(FIELDS), required=False, help_text="Fields that follow the repository again."
    )


class ContextSerializer(serializers.Serializer[Profile]):
    stack = serializers.CharField(source="facts.stack")
    owners = serializers.CharField(source="facts.owners")
    environments = serializers.CharField(source="facts.environments")
    uses = ShortNames(source="facts.uses")
    used_by = ShortNames()
    from_repository = serializers.ListField(
        child=serializers.CharField(), help_text="Fields that say just what the repository does."
    )


@extend_schema(tags=["Memory"])
class ProjectContext(Endpoint):
    @extend_schema(summary="Get a project's context", responses=ContextSerializer)
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        switches.require_on_for(self.actor, found.workspace)
        return Response(ContextSerializer(profile_of(self.actor, found)).data)

    @extend_schema(
        summary="Change a project's context; a field that is left out stays",
        request=ContextChangeSerializer,
        responses=ContextSerializer,
    )
    def put(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        edit_context(actor=self.actor, project=found, **self.read(ContextChangeSerializer))
        return Response(ContextSerializer(profile_of(self.actor, found)).data)


urlpatterns = [
    path(
        "repos/<str:workspace>/<str:project>/context", ProjectContext.as_view(), name="api-context"
    ),
]
