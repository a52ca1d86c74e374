from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from billing.models import Span
from billing.serializers import TotalSerializer
from billing.usage import reading
from billing.usage.selection import SelectionForm, select_usage
from workspaces.access import get_workspace
from workspaces.api.endpoint import Endpoint
from workspaces.api.schema import parameters_of


class SpendSerializer(TotalSerializer):
    reported_usd = serializers.FloatField(allow_null=True)
    estimated_usd = serializers.FloatField(allow_null=True)


class UsageStepSerializer(serializers.Serializer[reading.Step]):
    start = serializers.DateField()
    usage = SpendSerializer()


class UsageOverTimeSerializer(serializers.Serializer[Any]):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    span = serializers.ChoiceField(Span.choices, help_text="How long each step is.")
    usage = SpendSerializer()
    steps = UsageStepSerializer(many=True)


class UsageGroupSerializer(serializers.Serializer[reading.Group]):
    name = serializers.CharField()
    filters = serializers.DictField(help_text="The parameters that select just this group.")
    usage = SpendSerializer()


@extend_schema(tags=["Usage"])
class UsageOverTime(Endpoint):
    @extend_schema(
        summary="Get a workspace's cost and tokens over time",
        parameters=parameters_of(SelectionForm, without="by"),
        responses=UsageOverTimeSerializer,
    )
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace)
        selection = select_usage(self.actor, found, request.query_params)
        period, steps = selection.period, reading.over_time(selection)
        answer = {
            "first_day": period.first,
            "last_day": period.last,
            "span": period.span,
            "usage": reading.all_of(steps),
            "steps": steps,
        }
        return Response(UsageOverTimeSerializer(answer).data)


@extend_schema(tags=["Usage"])
class UsageGroups(Endpoint):
    @extend_schema(
        summary="List who spent what, the dearest first",
        parameters=parameters_of(SelectionForm),
        responses=UsageGroupSerializer(many=True),
    )
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace)
        selection = select_usage(self.actor, found, request.query_params)
        return self.listing(
            reading.group_rows(selection),
            lambda rows: [UsageGroupSerializer(g).data for g in reading.groups(selection, rows)],
        )
