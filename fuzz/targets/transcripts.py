"""A file is no transcript, or it gives what the server takes, with no secret left in it."""

import json
from contextlib import suppress
from io import BytesIO
from random import Random

import zstandard

from agents.connector.batches import session_bodies
from fuzz.mutating import places, with_other_json
from fuzz.target import Target
from sessions.api.serializers import RecordingSerializer
from sessions.provenance.paths import stored_paths
from sessions.transcripts.cleaning import clean_entry_text
from sessions.transcripts.compression import DamagedArchive, unpacked
from sessions.transcripts.formats import identify, read_row
from sessions.transcripts.records import Entry, NotATranscript
from sessions.transcripts.rows import read_rows
from sessions.transcripts.tool_calls import describe_call
from tests.sessions.transcripts.reading import read as read_whole
from tests.sessions.transcripts.samples import SAMPLES
from workspaces.limits import Limits

ENCODINGS = ["utf-8"] * 20 + ["utf-8-sig", "utf-16", "utf-32-be"]


def check(data: bytes) -> None:
    stream = BytesIO(data)
    try:
        origin = identify(stream)
    except NotATranscript:
        return
    records, state = [], {}
    for row in read_rows(unpacked(stream)):
        records += read_row(row, origin=origin, state=state)
    assert json.dumps(state)  # a bookmark holds it

    for entry in records:
        if isinstance(entry, Entry):
            call = {"tool": entry.tool or "", "text": entry.text}
            shown = describe_call(**call)
            assert b"\0" not in "".join([*stored_paths(**call), shown.subject]).encode()
            again = clean_entry_text(kind=entry.kind, text=entry.text, limit=Limits().entry_chars)
            assert again == entry.text

    for body in session_bodies(records, origin=origin):
        recording = RecordingSerializer(data=json.loads(json.dumps(body, allow_nan=False)))
        assert recording.is_valid(), recording.errors


def read(text: str) -> None:
    with suppress(NotATranscript):
        read_whole(text.encode())


def rows_of(data: bytes) -> list[object]:
    with suppress(ValueError, RecursionError):
        return [json.loads(data)]
    with suppress(DamagedArchive):
        return [row for row in read_rows(unpacked(BytesIO(data))) if isinstance(row, dict)]
    return []


def mutate(data: bytes, chance: Random) -> bytes:
    rows = rows_of(data) or rows_of(chance.choice(SEEDS))
    indent = 1 if chance.random() < 0.05 else None
    changed = with_other_json(rows, chance, donors=DONORS)
    text = "".join(f"{json.dumps(row, indent=indent)}\n" for row in changed)
    saved = text.encode(chance.choice(ENCODINGS))
    return zstandard.compress(saved) if chance.random() < 0.02 else saved


SEEDS = list(SAMPLES.values())
DONORS = list(places([rows_of(seed) for seed in SEEDS]))
TARGET = Target(seeds=SEEDS, check=check, mutate=mutate, read=read)
