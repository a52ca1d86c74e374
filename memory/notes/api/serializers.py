from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.models import Note, NoteChange, NoteVersion
from memory.notebook.serializers import NoteSerializer, NoteVersionSerializer
from memory.notes.learned import Line
from memory.notes.review.proposals import Proposal
from memory.notes.search import Hit
from memory.notes.storing import document_of
from sessions.transcripts.diffs import DiffLine
from workspaces.api.fields import Body, Count, PageURL, Text

EDITED = "The one that you edited. An old one gives 409."


class NoteEditSerializer(Body):
    text = Text(allow_blank=True, trim_whitespace=False)
    version = Count(required=False, help_text=f"{EDITED} Leave it out for a new note.")


class AdditionSerializer(Body):
    text = Text(trim_whitespace=False)


class DestinationSerializer(Body):
    to = Text(help_text="The whole new path.")


class RestorationSerializer(Body):
    number = Count(min_value=1, help_text="Of the version whose text comes back.")
    version = Count(help_text="The note's present one. An old one gives 409.")


class KeepChangeSerializer(Body):
    text = Text(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Your wording of the whole note. Needed when the change has a `problem`.",
    )
    version = Count(required=False, help_text="The note's, as listed. An old one gives 409.")


class NotePropertiesSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(allow_null=True)
    client = serializers.CharField(allow_null=True)
    roles = serializers.ListField(child=serializers.CharField())
    tags = serializers.ListField(child=serializers.CharField())
    others = serializers.DictField(child=serializers.CharField())


class LineSerializer(serializers.Serializer[Line]):
    memory = serializers.UUIDField(source="memory_id")
    text = serializers.CharField()
    day = serializers.DateField()
    task = serializers.CharField(source="task_key")
    is_own = serializers.BooleanField(help_text="For this agent alone.")


class WholeNoteSerializer(NoteSerializer):
    """`lines` come with the context."""

    url = PageURL()
    properties = serializers.SerializerMethodField()
    lines = serializers.SerializerMethodField()

    class Meta(NoteSerializer.Meta):
        fields = [*NoteSerializer.Meta.fields, "url", "properties", "lines"]

    @extend_schema_field(NotePropertiesSerializer)
    def get_properties(self, note: Note) -> Any:
        """The project and the client may also come from its folder."""
        ties = {"project": note.project and note.project.slug, "client": note.client or None}
        return NotePropertiesSerializer(vars(document_of(note)) | ties).data

    @extend_schema_field(LineSerializer(many=True))
    def get_lines(self, note: Note) -> Any:
        """What its agent learned, the newest first. These are memories, and no part of `text`."""
        return LineSerializer(self.context["lines"], many=True).data


class NoteHitSerializer(serializers.Serializer[Hit]):
    """`backlinks` come with the context."""

    path = serializers.CharField(source="note.path")
    text = serializers.CharField(source="note.text")
    version = serializers.IntegerField(source="note.version")
    updated_at = serializers.DateTimeField(source="note.updated_at")
    excerpt = serializers.CharField(source="excerpt.text", help_text="Plain text, on one line.")
    highlights = serializers.ListField(
        source="excerpt.marks",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="Where each match starts and ends in the excerpt, in Unicode characters.",
    )
    backlinks = serializers.SerializerMethodField()
    url = PageURL()

    def get_backlinks(self, hit: Hit) -> list[str]:
        """The paths of the notes that link here."""
        return list(self.context["backlinks"][hit.note.path])


class PastNoteSerializer(NoteVersionSerializer):
    class Meta:
        model = NoteVersion
        fields = [*NoteVersionSerializer.Meta.fields, "path"]


class FolderSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()


class NoteChangeSerializer(serializers.Serializer[NoteChange]):
    """As its agent is told of it."""

    id = serializers.UUIDField()
    kind = serializers.CharField(help_text="write, append or move")
    status = serializers.CharField(help_text="waiting, kept or dismissed")
    path = serializers.CharField(help_text="Of a move, where to.")


class DiffLineSerializer(serializers.Serializer[DiffLine]):
    kind = serializers.CharField(help_text="added, removed, context or gap")
    text = serializers.CharField()


class NoteProposalSerializer(serializers.Serializer[Proposal]):
    id = serializers.UUIDField(source="change.pk")
    kind = serializers.CharField(source="change.kind", help_text="write, append or move")
    note = serializers.CharField(source="prospect.note", allow_null=True, help_text="Its path now.")
    version = serializers.IntegerField(help_text="The note's now, and 0 for a new one.")
    path = serializers.CharField(help_text="Afterwards, as are `project` and `text`.")
    project = serializers.CharField(source="project.slug", allow_null=True)
    text = serializers.CharField(source="prospect.text")
    diff = DiffLineSerializer(many=True)
    problem = serializers.CharField(help_text="Why it cannot be kept as it is, or empty.")
    agent = serializers.CharField(source="change.agent")
    run = serializers.UUIDField(source="run_id", allow_null=True, help_text="If you may see it.")
    created_at = serializers.DateTimeField(source="change.created_at")
