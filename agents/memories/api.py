"""A memory's trace through runs, and taking it back from them."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.api.runs import RunListing
from agents.api.serializers import RunSerializer
from agents.memories.trace import tellings
from agents.memories.withdrawing import withdraw
from agents.models import Run
from memory.access import get_memory
from memory.api.serializers import MemorySerializer
from memory.api.views import MemoryEndpoint
from workspaces.api.fields import Body, Text


class ToldRunSerializer(RunSerializer):
    """For the schema: a run, with the versions of the memory that reached it."""

    given = serializers.ListField(child=serializers.IntegerField())
    recalled = serializers.ListField(child=serializers.IntegerField())

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "given", "recalled"]


class WithdrawalSerializer(Body):
    reason = Text(required=False, allow_blank=True, help_text="For the runs that you may message.")


class WithdrawnSerializer(MemorySerializer):
    corrected = serializers.ListField(
        child=serializers.UUIDField(), help_text="The runs, of those you see, that were told."
    )

    class Meta(MemorySerializer.Meta):
        fields = [*MemorySerializer.Meta.fields, "corrected"]


@extend_schema(tags=["Memory"])
class RunsOfMemory(RunListing):
    @extend_schema(
        summary="List the runs that were given it or recalled it",
        responses=ToldRunSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        self.memory = get_memory(self.actor, id)
        return self.list_runs(Run.objects.told(self.memory))

    def show(self, runs: Any) -> Any:
        pairs = zip(super().show(runs), tellings(self.memory, runs), strict=True)
        return [row | {"given": told.given, "recalled": told.recalled} for row, told in pairs]


@extend_schema(tags=["Memory"])
class Withdraw(MemoryEndpoint):
    @extend_schema(
        summary="Mark a memory stale, and correct the runs under way that hold it",
        request=WithdrawalSerializer,
        responses=WithdrawnSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        memory = get_memory(self.actor, id)
        runs = withdraw(actor=self.actor, memory=memory, **self.read(WithdrawalSerializer))
        return Response(self.show([memory])[0] | {"corrected": [run.pk for run in runs]})


urlpatterns = [
    path("memories/<str:id>/runs", RunsOfMemory.as_view(), name="api-memory-runs"),
    path("memories/<str:id>/withdraw", Withdraw.as_view(), name="api-withdraw"),
]
