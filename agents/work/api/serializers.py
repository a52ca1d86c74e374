from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from agents.models import Check, Diff, ProposedTask
from agents.work.evidence import Checked
from agents.work.panel import Panel, Revision, Stage
from agents.work.prompts import Prompt
from billing.serializers import TotalSerializer
from sessions.models import PullRequest, PullRequestState, Task
from workspaces.api.fields import Body, Choice, Count, Flag, Items, Name, PageURL, Text


class RevisionSerializer(serializers.Serializer[Revision]):
    number = serializers.IntegerField()
    limit = serializers.IntegerField()


class PanelSerializer(serializers.Serializer[Panel]):
    stage = serializers.ChoiceField(Stage.choices)
    activity = serializers.CharField(source="label", help_text='The stage in words: "Revising".')
    reason = serializers.CharField(help_text="Why it needs you.")
    agent = serializers.CharField()
    revision = RevisionSerializer(allow_null=True)
    current_step = serializers.CharField()
    run = serializers.UUIDField(source="run.pk", allow_null=True, help_text="Under way, or latest.")
    session = serializers.UUIDField(source="run.session_id", allow_null=True)
    seconds = serializers.SerializerMethodField(help_text="Of all its runs.")
    usage = TotalSerializer(required=False, help_text="Absent for non-members, and before any run.")

    def to_representation(self, instance: Panel) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if instance.usage is None:
            del shown["usage"]
        return shown

    def get_seconds(self, panel: Panel) -> int:
        return int(panel.elapsed.total_seconds())


class WithPanel(serializers.ModelSerializer[Any]):
    """Needs `panels`, by id, in its context."""

    url = PageURL()
    github_url = serializers.CharField(source="url")
    panel = serializers.SerializerMethodField()

    @extend_schema_field(PanelSerializer)
    def get_panel(self, row: Task | PullRequest) -> Any:
        return PanelSerializer(self.context["panels"][row.pk]).data


class TaskSerializer(WithPanel):
    agent = serializers.CharField(allow_null=True)
    done = serializers.BooleanField(source="is_done")

    class Meta:
        model = Task
        fields = [
            *("key", "url", "title", "description", "agent", "done", "panel"),
            *("github_url", "created_at", "done_at"),
        ]


class NewTaskSerializer(Body):
    title = Text()
    description = Text(required=False, allow_blank=True, help_text="Markdown.")
    key = Name(required=False, allow_blank=True, help_text="Default: the next, such as WEB-12.")
    agent = Name(required=False, allow_blank=True, help_text="Starts a managed run on it.")
    idempotency_key = Name(required=False, help_text="A repeat gives 200.")


class TaskChangeSerializer(Body):
    title = Text(required=False)
    description = Text(required=False, allow_blank=True)
    done = Flag(required=False)


class TaskAssignmentSerializer(Body):
    agent = Name(required=False, allow_blank=True, help_text="Default: its own, or the lead.")
    prompt = Text(required=False, allow_blank=True, help_text="Added to the task's text.")
    idempotency_key = Name(required=False, help_text="A repeat gives 200.")


class PullRequestSerializer(WithPanel):
    task = serializers.CharField(allow_null=True)

    class Meta:
        model = PullRequest
        fields = [
            *("number", "url", "title", "description", "branch", "base", "head", "state"),
            *("task", "needs_you", "panel", "github_url", "created_at", "merged_at"),
        ]


class PullRequestChangeSerializer(Body):
    title = Text(required=False, allow_blank=True)
    branch = Name(required=False, allow_blank=True)
    base = Name(required=False, allow_blank=True)
    state = Choice(PullRequestState.choices, required=False)


class MergeSerializer(Body):
    title = Text(required=False, allow_blank=True)
    description = Text(required=False, allow_blank=True, max_length=settings.LIMITS.entry_chars)
    decision = Text(
        required=False,
        allow_blank=True,
        help_text="Default: the description's Decision section, or the title and first paragraph.",
    )


class ApprovalSerializer(Body):
    commit = Name(required=False, help_text="The head that you saw. 409 when it has moved.")


class ChangedFileSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    added = serializers.IntegerField(allow_null=True)
    removed = serializers.IntegerField(allow_null=True)


class DiffSerializer(serializers.ModelSerializer[Diff]):
    files = ChangedFileSerializer(many=True)
    is_outdated = serializers.SerializerMethodField()

    class Meta:
        model = Diff
        fields = ["head", "files", "text", "is_cut", "is_outdated"]

    def get_is_outdated(self, diff: Diff) -> bool:
        return diff.head != diff.pull_request.head


class CheckSerializer(serializers.ModelSerializer[Check]):
    passed = serializers.BooleanField()

    class Meta:
        model = Check
        fields = ["command", "passed", "exit_code", "seconds", "output"]


class CheckedSerializer(serializers.Serializer[Checked]):
    run = serializers.UUIDField(source="run.pk", allow_null=True)
    commit = serializers.CharField(allow_null=True)
    passed = serializers.BooleanField(allow_null=True, help_text="Null until checks have run.")
    is_outdated = serializers.BooleanField(allow_null=True)
    checks = CheckSerializer(many=True)


class PromptSerializer(serializers.Serializer[Prompt]):
    briefing = serializers.CharField()
    instructions = serializers.CharField(allow_null=True, help_text="Null for non-members.")
    assignment = serializers.CharField(help_text="Empty until a managed run starts.")


class ProposalSerializer(serializers.ModelSerializer[ProposedTask]):
    task = serializers.CharField(allow_null=True, help_text="Null unless it was accepted.")

    class Meta:
        model = ProposedTask
        fields = ["id", "title", "description", "task", "settled_at"]


class ProposalsSerializer(serializers.Serializer[Any]):
    proposals = ProposalSerializer(many=True)


class PlanVerdictSerializer(Body):
    accept = Flag(help_text="False declines.")
    proposals = Items(
        child=Count(),
        allow_empty=False,
        max_length=settings.LIMITS.verdicts_per_call,
        required=False,
        help_text="Ids. Default: all. Those that are settled already stay as they are.",
    )
    agent = Name(required=False, allow_blank=True, help_text="Starts on each accepted task.")
