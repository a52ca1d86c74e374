from typing import Any

from django.conf import settings
from rest_framework import serializers

from memory.authors import Credit
from memory.models import Kind, Memory, Origin, Status
from memory.review.verdicts import VERDICTS
from sessions.models import Harness
from workspaces.api.fields import Body, Choice, Flag, Items, Moment, Name, PageURL, Text

SCOPES = ["project", "workspace"]


class StatementSerializer(Body):
    text = Text(allow_blank=True, help_text="One short statement.")
    kind = Choice(Kind.choices, default=Kind.FACT)
    scope = Choice(SCOPES, required=False)
    evidence = Text(required=False, allow_blank=True, help_text="For its reviewer. Masked and cut.")
    for_itself = Flag(
        required=False, help_text="Only for the run's agent, and those it shares with."
    )


class NewMemorySerializer(StatementSerializer):
    pinned = Flag(required=False)
    agent = Name(required=False, allow_blank=True, help_text="Give it to this agent only.")
    expires_at = Moment(required=False, help_text="When it goes stale.")
    idempotency_key = Name(required=False)


class MemoryChangeSerializer(Body):
    text = Text(required=False, allow_blank=True)
    kind = Choice(Kind.choices, required=False)
    pinned = Flag(required=False)
    agent = Name(required=False, allow_blank=True, allow_null=True, help_text="Null: all agents.")
    expires_at = Moment(required=False, allow_null=True, help_text="Null: it does not expire.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        sent = self.initial_data
        return attrs | {name: None for name in ("agent", "expires_at") if sent.get(name, 0) is None}


class VerdictSerializer(Body):
    verdict = Choice(list(VERDICTS))
    text = Text(required=False, allow_blank=True)
    kind = Choice(Kind.choices, required=False)
    replaces = Name(required=False, help_text="With keep: the id of a memory that goes stale.")


class VerdictsSerializer(Body):
    verdict = Choice(list(VERDICTS))
    ids = Items(child=Name(), max_length=settings.LIMITS.verdicts_per_call)


class MemoryQuerySerializer(Body):
    q = Text(required=False, allow_blank=True, help_text="A question, or words to search for.")
    kind = Choice(Kind.choices, required=False)
    scope = Choice(SCOPES, required=False)
    status = Choice(Status.choices, required=False, help_text="Default: kept and evidence_only.")


class PreviewQuerySerializer(Body):
    task = Text(required=False, allow_blank=True, max_length=settings.LIMITS.entry_chars)
    agent = Name(required=False)
    harness = Choice(Harness.choices, required=False)


class PreviewItemSerializer(serializers.Serializer[Any]):
    memory = serializers.UUIDField(allow_null=True)
    text = serializers.CharField()
    is_given = serializers.BooleanField()
    reason = serializers.CharField()
    why = serializers.CharField()


class PreviewSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    items = PreviewItemSerializer(many=True)


class SourceSerializer(serializers.Serializer[Credit]):
    origin = serializers.ChoiceField(Origin.choices)
    at = serializers.DateTimeField()
    hidden = serializers.BooleanField(help_text="From a session or project that you cannot see.")
    user = serializers.CharField(allow_null=True)
    agent = serializers.CharField(allow_null=True)
    run = serializers.UUIDField(allow_null=True)
    session = serializers.UUIDField(allow_null=True)
    pull_request = serializers.IntegerField(allow_null=True)
    path = serializers.CharField(allow_null=True)
    line = serializers.IntegerField(allow_null=True)
    evidence = serializers.CharField(allow_null=True, help_text="For members, not their agents.")


class MemorySerializer(serializers.ModelSerializer[Any]):
    url = PageURL()
    scope = serializers.ChoiceField(SCOPES)
    status = serializers.ChoiceField(Status.choices, source="state")
    agent = serializers.CharField(source="audience", allow_null=True, help_text="Null: all agents.")
    flagged = serializers.BooleanField(source="is_flagged", help_text="See `flag`.")
    sources = SourceSerializer(source="credits", many=True, help_text="The author comes first.")
    warning = serializers.CharField(required=False, help_text="When pins overfill a briefing.")

    class Meta:
        model = Memory
        fields = [
            *("id", "url", "text", "kind", "scope", "status", "pinned", "version", "sources"),
            *("agent", "origin", "kept_by", "flagged", "flag", "for_notebook", "warning"),
            *("created_at", "verified_at", "last_given_at", "last_used_at", "expires_at"),
        ]
