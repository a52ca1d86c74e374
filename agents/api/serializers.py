from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from agents import diagnostics
from agents.actions.reporting import Answer, Learned
from agents.models import Message, Run, State, Status, Step
from agents.models.runs import ENDINGS
from billing.providers.serializers import QuotaSerializer
from billing.serializers import usage_items
from memory.api.serializers import StatementSerializer
from sessions.api.serializers import MembersSeeMore, gap_counts, new_entries, pull_request_number
from sessions.models import Harness, RunKind
from sessions.models.work import validate_task_key
from workspaces.api.errors import problems_in
from workspaces.api.fields import (
    Body,
    Choice,
    Count,
    Flag,
    Item,
    Items,
    Moment,
    Name,
    PageURL,
    Text,
)
from workspaces.api.schema import ProblemSerializer
from workspaces.errors import Invalid
from workspaces.text.lines import masked_line


class NewRunSerializer(Body):
    kind = Choice(RunKind.choices)
    prompt = Text(allow_blank=True)
    agent = Name(required=False, allow_blank=True, help_text="An agent of the workspace, by name.")
    model = Name(required=False, allow_blank=True)
    harness = Choice(
        Harness.choices, required=False, help_text="It is not told what it reads in AGENTS.md."
    )
    pull_request = pull_request_number()
    task = Text(required=False, allow_blank=True, validators=[validate_task_key])
    session = Name(required=False, help_text="The id of a session to go on with.")
    private = Flag(required=False, help_text="Start the run in a private session.")
    idempotency_key = Name(required=False, help_text="A repeat gives 200 and a fresh token.")
    managed = Flag(required=False, help_text="Watchkeep starts the agent, in a sandbox.")
    seed = Text(required=False, allow_blank=True, help_text="What a managed chat is about.")

    def get_fields(self) -> dict[str, Any]:
        """A task or a pull request says what a managed run is to do."""
        fields, given = super().get_fields(), getattr(self, "initial_data", None)
        if isinstance(given, dict) and given.get("managed") is True:
            fields["prompt"].required = False
        return fields


@extend_schema_field(StatementSerializer)
class LearnedField(serializers.Field[Any, Any, Any, Any]):
    """A bad item becomes its own refusal, so that it does not fail the report around it."""

    def run_validation(self, data: Any = serializers.empty) -> Learned:
        item = StatementSerializer(data=data)
        return dict(item.validated_data) if item.is_valid() else Invalid(problems_in(item.errors))


class Label(Text):
    """A name that a connector found. It is masked and cut, not refused."""

    def to_internal_value(self, data: Any) -> str:
        return masked_line(super().to_internal_value(data), limit=300)


class DiagnosticsSerializer(Body):
    def get_fields(self) -> dict[str, Any]:
        return {
            **{name: Label(required=False, allow_blank=True) for name in diagnostics.TEXTS},
            **{name: Count(required=False) for name in diagnostics.COUNTS},
            **{
                name: Items(child=Label(), max_length=100, required=False)
                for name in diagnostics.LOADED
            },
        }


class BriefSerializer(Body):
    most_bytes = Count(min_value=1_000, help_text="What the harness takes at once, in UTF-8.")
    whole = Flag(help_text="All of it, or only the pins and matches that were not given yet.")
    turn = Flag(required=False, help_text="Also the notebook, and all that matches `prompt`.")


class ReportSerializer(Item):
    key = Name(required=False, help_text="Makes a retry harmless.")
    steps = Items(
        child=Text(allow_blank=True), max_length=settings.LIMITS.steps_per_report, required=False
    )
    entries = new_entries(required=False)
    usage = usage_items()
    delivered = Items(child=Name(), max_length=settings.LIMITS.entries_per_call, required=False)
    learned = Items(
        child=LearnedField(), max_length=settings.LIMITS.learned_per_report, required=False
    )
    waiting = Flag(required=False, help_text="The agent waits for its person, until its next step.")
    status = Choice([ending.value for ending in ENDINGS], required=False)
    summary = Text(required=False, allow_blank=True, help_text="With `done`: what was achieved.")
    reason = Text(required=False, allow_blank=True, help_text="With `failed`: what went wrong.")
    at = Moment(required=False, help_text="When its steps and its end happened, if not just now.")
    prompt = Text(required=False, allow_blank=True, help_text="For a run that started without one.")
    title = Text(required=False, allow_blank=True, help_text="The session's.")
    pull_request = pull_request_number()
    gaps = gap_counts()
    diagnostics = DiagnosticsSerializer(required=False)
    quota = QuotaSerializer(required=False, help_text="What is left of the person's subscription.")
    in_request = Flag(required=False, help_text="A request to the model is in flight.")
    calls = Items(
        child=Name(),
        max_length=20,
        required=False,
        help_text="Digests of MCP calls about to be made.",
    )
    brief = BriefSerializer(required=False, help_text="Asks for a part of the briefing.")


class NewMessageSerializer(Body):
    text = Text(allow_blank=True)


class MessageSerializer(serializers.ModelSerializer[Message]):
    text = serializers.CharField(source="__str__")
    sender = serializers.CharField()

    class Meta:
        model = Message
        fields = [
            *("id", "text", "sender", "by_agent", "is_correction"),
            *("state", "created_at", "delivered_at"),
        ]


class LearnedResultSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(required=False)
    error = ProblemSerializer(required=False)


class AnswerSerializer(serializers.Serializer[Answer]):
    status = serializers.ChoiceField(Status.choices)
    stop = serializers.BooleanField(help_text="End the work, then report the status `stopped`.")
    messages = MessageSerializer(many=True, help_text="Repeated until named in `delivered`.")
    learned = LearnedResultSerializer(many=True)
    stopped_by = serializers.CharField(allow_null=True)
    over_budget = serializers.BooleanField(help_text="Its budget stopped it, and no person.")
    briefing = serializers.CharField(help_text="What `brief` asked for. Otherwise empty.")


class RunSerializer(MembersSeeMore):
    members_only = ("model", "usage")

    url = PageURL()
    project = serializers.CharField()
    user = serializers.CharField()
    agent = serializers.CharField(allow_null=True)
    task = serializers.CharField(allow_null=True)
    pull_request = serializers.IntegerField(source="pull_request.number", allow_null=True)
    state = serializers.ChoiceField(State.choices, help_text="The status, as pages show it.")
    needs_you = serializers.BooleanField()

    class Meta:
        model = Run
        fields = [
            *(
                "id",
                "url",
                "project",
                "session",
                "user",
                "agent",
                "origin",
                "harness",
                "kind",
                "prompt",
            ),
            *("task", "pull_request", "status", "state", "needs_you", "current_step", "step_count"),
            *("model", "usage", "started_at", "last_contact_at", "stop_requested_at", "ended_at"),
            *("over_budget", "reason"),
        ]


class StartedRunSerializer(RunSerializer):
    """For the schema: a run, and what only its starter is told."""

    token = serializers.CharField(required=False, help_text="For this run alone. Shown once.")
    briefing = serializers.CharField(help_text="Give it to the agent before its prompt.")
    messages = MessageSerializer(many=True, required=False, help_text="What waited for this run.")

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "token", "briefing", "messages"]


class StepSerializer(serializers.ModelSerializer[Step]):
    class Meta:
        model = Step
        fields = ["number", "text", "at"]


class BriefingSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
