"""Imports uploaded transcripts, with the connector's readers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO, Any, BinaryIO, cast

from django.conf import settings

from agents.connector.batches import session_bodies
from agents.uploads.room import USE_IMPORT, Room
from sessions.actions.recording import record_sessions
from sessions.api.serializers import RecordingSerializer
from sessions.models import Session
from sessions.transcripts.formats import identify, read_transcript
from sessions.transcripts.records import NotATranscript, Origin
from workspaces.access import require_project_role
from workspaces.actor import Actor
from workspaces.api.errors import problems_in
from workspaces.errors import Invalid, Refusal
from workspaces.models import Project
from workspaces.roles import ProjectRole


@dataclass
class Uploaded:
    sessions: list[Session] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def upload_transcripts(
    *, actor: Actor, project: Project, files: Sequence[tuple[str, IO[bytes]]]
) -> Uploaded:
    """Each file is stored whole or not at all, and a bad one does not stop the rest."""
    require_project_role(actor, project, ProjectRole.WRITE)
    uploaded, known = Uploaded(), []
    room = Room()
    for name, content in files:
        stream = cast("BinaryIO", content)
        try:
            room.take(stream)
            known.append((name, stream, identify(stream, name=name)))
        except NotATranscript as error:
            uploaded.problems.append(f"{name}: {str(error).removesuffix('.')}.")
        except Refusal as refusal:
            uploaded.problems.append(f"{name}: {refusal.message}")

    # A session's own entries come before its subagents'.
    for name, stream, origin in sorted(known, key=lambda file: bool(file[2].subagent)):
        try:
            session = _record(actor, project, stream, origin)
        except Refusal as refusal:
            uploaded.problems.append(f"{name}: {refusal.message}")
        else:
            if session not in uploaded.sessions:
                uploaded.sessions.append(session)
    return uploaded


def _record(actor: Actor, project: Project, stream: BinaryIO, origin: Origin) -> Session:
    recordings = _recordings(stream, origin=origin, remote_key=project.remote_key)
    return record_sessions(actor=actor, project=project, recordings=recordings)[-1][0]


def _recordings(stream: BinaryIO, *, origin: Origin, remote_key: str) -> list[dict[str, Any]]:
    recordings, items = [], 0
    records = read_transcript(stream, origin=origin)
    for body in session_bodies(records, origin=origin, remote_key=remote_key):
        items += len(body["entries"]) + len(body["usage"])
        if items > (most := settings.LIMITS.items_per_uploaded_file):
            raise Invalid(f"It has more than {most:,} entries and requests. {USE_IMPORT}")
        checked = RecordingSerializer(data=body)
        if not checked.is_valid():
            raise Invalid(problems_in(checked.errors))
        recordings.append(checked.validated_data)
    if not items:
        raise Invalid("It holds no conversation.")
    return recordings
