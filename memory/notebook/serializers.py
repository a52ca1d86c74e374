from typing import Any

from rest_framework import serializers

from memory.models import Note, NoteVersion
from memory.notes.resolving import backlinks_of
from workspaces.api.fields import Body, Count, Text


class NotebookEditSerializer(Body):
    text = Text(allow_blank=True, trim_whitespace=False)
    version = Count(required=False, help_text="The one that you edited. An old one gives 409.")


class NoteSerializer(serializers.ModelSerializer[Any]):
    version = serializers.IntegerField(help_text="0 until it is first written.")
    updated_at = serializers.DateTimeField(allow_null=True)
    backlinks = serializers.SerializerMethodField()

    class Meta:
        model = Note
        fields = ["path", "text", "version", "updated_at", "backlinks"]

    def get_backlinks(self, note: Note) -> list[str]:
        """The paths of the notes that link here."""
        return backlinks_of(self.context["actor"], note)


class NoteVersionSerializer(serializers.ModelSerializer[Any]):
    version = serializers.IntegerField(source="number")
    editor = serializers.CharField(allow_null=True, help_text="Null when a rule kept a line.")
    agent = serializers.CharField(allow_null=True, help_text="Who suggested the line.")

    class Meta:
        model = NoteVersion
        fields = ["version", "text", "editor", "agent", "created_at"]
