from typing import Any

from django.conf import settings
from rest_framework import serializers

from billing.serializers import TotalSerializer, usage_items
from sessions.actions.entries import NewEntry
from sessions.models import Entry, EntryKind, Outcome, Session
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
    Table,
    Text,
)
from workspaces.paging import LARGEST_NUMBER


class NewEntrySerializer(Item):
    kind = Choice(EntryKind.choices)
    text = Text(allow_blank=True, trim_whitespace=False, help_text="Masked, and cut when long.")
    key = Name(required=False, help_text="Unique in its session. A later one replaces it.")
    tool = Name(required=False, allow_blank=True)
    at = Moment(required=False)
    commit = Name(required=False, allow_blank=True)
    call_id = Name(required=False, allow_blank=True, help_text="Ties a result to its call.")
    is_error = Flag(required=False)
    subagent = Name(required=False, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> NewEntry:
        return NewEntry(**attrs)


def new_entries(*, required: bool) -> Items:
    return Items(
        child=NewEntrySerializer(), max_length=settings.LIMITS.entries_per_call, required=required
    )


def pull_request_number() -> Count:
    return Count(min_value=1, max_value=LARGEST_NUMBER, required=False)


def gap_counts() -> Table:
    help_text = "What could not be read: for each file, a count by reason."
    return Table(child=Table(child=Count(), most=50), most=500, required=False, help_text=help_text)


class RecordingSerializer(Item):
    key = Name(help_text="Unique for a project and person. The same key appends.")
    entries = new_entries(required=True)
    title = Text(required=False, allow_blank=True)
    harness = Name(required=False, allow_blank=True)
    pull_request = pull_request_number()
    usage = usage_items()
    private = Flag(required=False, help_text="In a public project, the default is true.")
    gaps = gap_counts()
    export_of = Name(
        required=False, help_text="A session's id. If the project has it, nothing is stored."
    )


class RecordingsSerializer(Body):
    sessions = Items(child=RecordingSerializer(), max_length=settings.LIMITS.sessions_per_call)

    def validate_sessions(self, recordings: list[dict[str, Any]]) -> list[dict[str, Any]]:
        limits = {
            "entries": settings.LIMITS.entries_per_call,
            "usage": settings.LIMITS.usage_per_call,
        }
        for name, limit in limits.items():
            if sum(len(each.get(name, ())) for each in recordings) > limit:
                raise serializers.ValidationError(
                    f"The limit for their {name} together is {limit}."
                )
        return recordings


class MembersSeeMore(serializers.ModelSerializer[Any]):
    """Leaves `members_only` out of a row that came without its usage: see `add_usage`."""

    members_only: tuple[str, ...] = ("usage",)
    usage = TotalSerializer(required=False, help_text="Absent for non-members.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        hidden = self.members_only if instance.usage is None else ()
        return {name: value for name, value in shown.items() if name not in hidden}


class SessionSerializer(MembersSeeMore):
    url = PageURL()
    title = serializers.CharField(source="__str__")
    project = serializers.CharField()
    owner = serializers.CharField()
    assignee = serializers.CharField(allow_null=True)
    archived = serializers.BooleanField(source="is_archived")
    task = serializers.CharField(allow_null=True)
    pull_request = serializers.IntegerField(source="pull_request.number", allow_null=True)
    kinds = serializers.ListField(child=serializers.CharField())
    outcome = serializers.ChoiceField(Outcome.choices)
    needs_you = serializers.BooleanField(source="shows_needs_you")

    class Meta:
        model = Session
        fields = [
            *("id", "url", "project", "owner", "key", "harness", "title", "first_prompt"),
            *("task", "pull_request", "kinds", "outcome", "needs_you", "private"),
            *("entry_count", "tool_calls", "gaps", "usage", "started_at", "last_activity_at"),
            *("assignee", "archived", "archived_at", "on_hold"),
        ]


class RecordedSerializer(serializers.Serializer[Any]):
    created = serializers.BooleanField()
    session = SessionSerializer()


class AllRecordedSerializer(serializers.Serializer[Any]):
    recorded = RecordedSerializer(many=True)


class EntrySerializer(serializers.ModelSerializer[Entry]):
    run = serializers.UUIDField(source="run_id", allow_null=True)
    user = serializers.CharField(help_text="Who sent it, or whom its sender acts for.")

    class Meta:
        model = Entry
        fields = [
            *("seq", "key", "kind", "text", "at", "run"),
            *("tool", "call_id", "is_error", "subagent", "commit", "user"),
        ]
