from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from sessions.models import EntryKind
from sessions.search.forms import SearchForm
from sessions.search.searching import Hit
from workspaces.access import get_project, get_workspace
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import PageURL
from workspaces.api.pagination import OffsetPages
from workspaces.api.schema import parameters_of
from workspaces.models import Project, Workspace
from workspaces.web.forms import chosen


class HitSerializer(serializers.Serializer[Hit]):
    session = serializers.UUIDField(source="entry.session_id")
    seq = serializers.IntegerField(source="entry.seq")
    key = serializers.CharField(source="entry.key", allow_null=True)
    excerpt = serializers.CharField(source="excerpt.text", help_text="Plain text, on one line.")
    highlights = serializers.ListField(
        source="excerpt.marks",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="Where each match starts and ends in the excerpt, in Unicode characters.",
    )
    url = PageURL()
    kind = serializers.ChoiceField(EntryKind.choices, source="entry.kind")
    tool = serializers.CharField(source="entry.tool")
    at = serializers.DateTimeField(source="entry.at")
    person = serializers.CharField(source="entry.user")
    project = serializers.CharField(source="entry.session.project")
    title = serializers.CharField(source="entry.session")
    archived = serializers.BooleanField(source="entry.session.is_archived")


class HitPages(OffsetPages):
    default_limit = 20

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["still_indexing"] = {
            "type": "boolean",
            "description": "Some entries cannot be found yet, as after a large import.",
        }
        return page


class Search(Endpoint):
    pagination_class = HitPages

    def answer(self, within: Project | Workspace) -> Response:
        form = SearchForm(self.request.query_params, actor=self.actor, within=within)
        chosen(form)
        results = form.results()
        response = self.listing(results, lambda hits: HitSerializer(hits, many=True).data)  # type: ignore[arg-type]
        response.data["still_indexing"] = results.still_indexing
        return response


@extend_schema(tags=["Sessions"])
class ProjectSearch(Search):
    @extend_schema(
        summary="Search a project's transcripts, best entries first",
        parameters=parameters_of(SearchForm, without="project"),
        responses=HitSerializer(many=True),
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        return self.answer(get_project(self.actor, workspace, project))


@extend_schema(tags=["Sessions"])
class WorkspaceSearch(Search):
    @extend_schema(
        summary="Search a workspace's transcripts, best entries first",
        parameters=parameters_of(SearchForm),
        responses=HitSerializer(many=True),
    )
    def get(self, request: Request, workspace: str) -> Response:
        return self.answer(get_workspace(self.actor, workspace))
