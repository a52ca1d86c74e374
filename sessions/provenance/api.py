from dataclasses import replace
from typing import Any

from django.conf import settings
from django.core.validators import RegexValidator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from sessions.api.serializers import SessionSerializer
from sessions.provenance.clues import COMMIT, clues_in
from sessions.provenance.finding import Lead, find_leads
from sessions.provenance.matches import REASONS, matches_of
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Moment, Name, PageURL, Text
from workspaces.paging import LARGEST_NUMBER


class CluesSerializer(Body):
    q = Text(required=False, help_text="A commit, a path, or a pull request as #12.")
    commit = Text(
        required=False,
        validators=[RegexValidator(COMMIT, "Must be a hash of 4 to 64 hexadecimal digits.")],
    )
    pull_request = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST_NUMBER)
    path = Text(required=False, trim_whitespace=False, max_length=settings.LIMITS.query_chars)
    line = Name(required=False, help_text="With `path`: the SHA-256 of a line without its spaces.")
    before = Moment(required=False, help_text="With `path`: leave out later edits.")


class MatchSerializer(serializers.Serializer[Any]):
    session = SessionSerializer()
    reasons = serializers.ListField(
        child=serializers.ChoiceField(REASONS), help_text="What matched, the strongest first."
    )
    seq = serializers.IntegerField(source="lead.seq", allow_null=True)
    url = PageURL()
    user = serializers.CharField()
    at = serializers.DateTimeField()
    prompt = serializers.CharField(help_text="The start of the last one before the entry.")
    commit = serializers.CharField(source="lead.commit")
    path = serializers.CharField(source="lead.path")
    edits = serializers.IntegerField(source="lead.edits")


@extend_schema(tags=["Sessions"])
class Lookup(Endpoint):
    @extend_schema(
        summary="Find the sessions behind a commit or a file, best first",
        parameters=[CluesSerializer],
        responses=MatchSerializer(many=True),
    )
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        given = self.read(CluesSerializer, request.query_params)
        clues = replace(clues_in(given.pop("q", "")), **given)
        return self.listing(find_leads(self.actor, found, clues), self.show)

    def show(self, leads: list[Lead]) -> Any:
        return MatchSerializer(matches_of(self.actor, leads), many=True).data
