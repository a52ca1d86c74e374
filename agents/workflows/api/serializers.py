from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from agents.models import Execution, Progress, Workflow
from agents.workflows.files.shapes import Input
from agents.workflows.showing import ShownNode, inputs_of
from billing.serializers import TotalSerializer
from workspaces.api.fields import Body, Count, Flag, Name, PageURL, Table, Text


class WorkflowInputSerializer(serializers.Serializer[Input]):
    name = serializers.CharField()
    default = serializers.CharField()
    required = serializers.BooleanField()  # type: ignore[assignment]
    description = serializers.CharField()


class WorkflowSummarySerializer(serializers.ModelSerializer[Workflow]):
    url = PageURL()
    updated_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Workflow
        fields = ["name", "url", "description", "version", "updated_by", "updated_at"]


class WorkflowSerializer(WorkflowSummarySerializer):
    inputs = serializers.SerializerMethodField()

    class Meta(WorkflowSummarySerializer.Meta):
        fields = [*WorkflowSummarySerializer.Meta.fields, "text", "inputs"]

    @extend_schema_field(WorkflowInputSerializer(many=True))
    def get_inputs(self, workflow: Workflow) -> Any:
        return WorkflowInputSerializer(inputs_of(workflow), many=True).data  # type: ignore[arg-type]


class WorkflowFileSerializer(Body):
    text = Text(trim_whitespace=False, help_text="The YAML. Its `name` is the one in the address.")
    version = Count(required=False, help_text="The one that you read; if it is old, 409.")


class WorkflowStartSerializer(Body):
    inputs = Table(
        most=settings.LIMITS.workflow_inputs, child=Text(allow_blank=True), required=False
    )
    private = Flag(required=False, help_text="Only you see its session.")
    idempotency_key = Name(required=False, help_text="A repeat gives 200.")


class RetrySerializer(Body):
    node = Name(required=False, help_text="Default: all that failed or were stopped.")


class ExecutionQuerySerializer(Body):
    workflow = Name(required=False, help_text="Its name.")


class WithUsage(serializers.Serializer[Any]):
    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if shown.get("usage") is None:
            shown.pop("usage", None)
        return shown


class NodeSerializer(WithUsage, serializers.Serializer[ShownNode]):
    id = serializers.CharField(source="node.name")
    needs = serializers.ListField(child=serializers.CharField(), source="node.needs")
    status = serializers.ChoiceField(Progress.choices, source="node.status")
    reason = serializers.CharField(source="node.reason", help_text="Why it failed.")
    run = serializers.UUIDField(source="node.run_id", allow_null=True, help_text="The latest.")
    agent = serializers.CharField(source="node.run.agent", allow_null=True)
    current_step = serializers.CharField(source="node.run.current_step", allow_null=True)
    output = serializers.CharField(source="node.output")
    recalled = serializers.SerializerMethodField(help_text="Ids of memories.")
    memory = serializers.UUIDField(source="memory.pk", allow_null=True, help_text="Written back.")
    writeback_note = serializers.CharField(help_text="What became of that. Empty for non-members.")
    usage = TotalSerializer(source="node.run.usage", required=False, help_text="For members.")

    def get_recalled(self, shown: ShownNode) -> list[str]:
        return [str(version.memory_id) for version in shown.recalled]


class ExecutionSummarySerializer(WithUsage, serializers.Serializer[Execution]):
    id = serializers.UUIDField()
    url = PageURL()
    project = serializers.CharField()
    workflow = serializers.CharField(source="name")
    session = serializers.UUIDField(source="session_id")
    user = serializers.CharField()
    status = serializers.ChoiceField(Progress.choices)
    stopping = serializers.BooleanField(source="is_stopping")
    inputs = serializers.SerializerMethodField()
    usage = TotalSerializer(source="session.usage", required=False, help_text="For members.")
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)

    def get_inputs(self, execution: Execution) -> dict[str, str]:
        return {each.name: each.value for each in execution.inputs.all()}


class ExecutionSerializer(ExecutionSummarySerializer):
    """Needs `nodes` in its context."""

    text = serializers.CharField(help_text="The file, as it was at the start.")
    nodes = serializers.SerializerMethodField()

    @extend_schema_field(NodeSerializer(many=True))
    def get_nodes(self, execution: Execution) -> Any:
        return NodeSerializer(self.context["nodes"], many=True).data
