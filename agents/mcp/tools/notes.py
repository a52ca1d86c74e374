"""The tools for notes."""

from typing import Any

from django.conf import settings

from agents.mcp.tools.fitting import how_many_fit, left_out, size_of
from agents.mcp.tools.shape import Caller, Tool, integer, string
from memory.actions.recall import note_recalled
from memory.briefings.text import OPENING, barred
from memory.models import Memory, Note, NoteChange
from memory.notes import moving, writing
from memory.notes.access import get_note
from memory.notes.learned import lines_of
from memory.notes.resolving import backlinks_of
from memory.notes.search import search_notes as search
from workspaces.api.fields import Body, Count, Text

PART_CHARS, PART_BYTES = 20_000, 28_000
MOST_LINES, MOST_BACKLINKS = 100, 20


def search_notes(caller: Caller, *, query: str, limit: int) -> str:
    hits = search(caller.actor, caller.project.workspace, query=query)[:limit]
    if not hits:
        return "No note matches. Other words may, and `path:Standards` lists a folder."
    found = (f"- {hit.note.path}\n{barred(hit.excerpt.text)}".rstrip() for hit in hits)
    return "\n".join([OPENING, "", *found])


def read_note(caller: Caller, *, path: str, offset: int) -> str:
    note = get_note(caller.actor, caller.project.workspace, path)
    part = _part_of(note.text, offset=offset)
    said = [OPENING, "", f"The note {note.path}, at version {note.version}:", barred(part)]
    if (end := offset + len(part)) < len(note.text):
        return "\n".join([*said, f"(It goes on: read it again with the offset {end}.)"])
    backlinks = backlinks_of(caller.actor, note)[:MOST_BACKLINKS]
    linked = [f"Linked from: {'; '.join(backlinks)}"] if backlinks else []
    return "\n".join([*said, *_learned(caller, note, beside=said + linked), *linked])


def _part_of(text: str, *, offset: int) -> str:
    part = text[offset : offset + PART_CHARS]
    while size_of(barred(part)) > PART_BYTES:
        part = part[: len(part) * 3 // 4]
    return part


def _learned(caller: Caller, note: Note, *, beside: list[str]) -> list[str]:
    if not (lines := lines_of(caller.actor, note)):
        return []
    texts = [f"- [{line.label}] {' '.join(line.text.split())}" for line in lines[:MOST_LINES]]
    count = how_many_fit(texts, beside=beside)
    shown = list(Memory.objects.filter(pk__in=[line.memory_id for line in lines[:count]]))
    note_recalled(actor=caller.actor, workspace=note.workspace, memories=shown, searched=False)
    heading = "What was learned, which is memory and no part of the text:"
    return [heading, *texts[:count], *left_out(len(lines) - count)]


def write_note(caller: Caller, **words: Any) -> str:
    return _fate(
        writing.write_note(actor=caller.actor, workspace=caller.project.workspace, **words)
    )


def append_to_note(caller: Caller, **words: str) -> str:
    workspace = caller.project.workspace
    return _fate(writing.append_to_note(actor=caller.actor, workspace=workspace, **words))


def move_note(caller: Caller, **paths: str) -> str:
    return _fate(moving.move_note(actor=caller.actor, workspace=caller.project.workspace, **paths))


def _fate(result: Note | NoteChange) -> str:
    if isinstance(result, NoteChange):
        return "Proposed. It waits for a person's review, and until then the note is unchanged."
    return f"Done: {result.path} is at version {result.version}."


class SearchArguments(Body):
    query = Text()
    limit = Count(min_value=1, max_value=50, default=10)


class ReadArguments(Body):
    path = Text()
    offset = Count(default=0)


class AppendArguments(Body):
    path = Text()
    text = Text(allow_blank=True, trim_whitespace=False)


class WriteArguments(AppendArguments):
    version = Count(required=False)


class MoveArguments(Body):
    path = Text()
    to = Text()


PATH = string("As Standards/Logging, or Agents/YOUR NAME/Deploys.")
WHO_WRITES = (
    "You write in your own folder, Agents/YOUR NAME, and the lead also in the shared ones. Not for "
    "secrets. The reply says if it waits for a person's review."
)

TOOLS = {
    "search_notes": Tool(
        act=search_notes,
        description="Search the team's notes: standards, runbooks, and what is known of a client. "
        "Use it before you settle something that the team may have written down.",
        arguments=SearchArguments,
        required=("query",),
        reads_only=True,
        properties={
            "query": string('Words, "a phrase", path:Standards or tag:deploy.'),
            "limit": integer("Default: 10.", minimum=1, maximum=50),
        },
    ),
    "read_note": Tool(
        act=read_note,
        description="Read a note. Use it for one that your briefing named or a search found. Each "
        "line of its text comes after a bar, which is no part of it.",
        arguments=ReadArguments,
        required=("path",),
        reads_only=True,
        properties={
            "path": PATH,
            "offset": integer("To go on in a long note.", minimum=0),
        },
    ),
    "write_note": Tool(
        act=write_note,
        description="Write a whole note in Markdown. Use it for what is too long to remember as "
        f"one statement. [[Name]] links to another. {WHO_WRITES}",
        arguments=WriteArguments,
        required=("path", "text"),
        replaces=True,
        properties={
            "path": PATH,
            "text": string(f"All of it, in {settings.LIMITS.note_chars:,} characters at most."),
            "version": integer("The one that you read, if it exists."),
        },
    ),
    "append_to_note": Tool(
        act=append_to_note,
        description="Add to the end of a note, which is made if it is missing. Use it when the "
        f"rest of the note should stay as it is. {WHO_WRITES}",
        arguments=AppendArguments,
        required=("path", "text"),
        properties={"path": PATH, "text": string("Markdown.")},
    ),
    "move_note": Tool(
        act=move_note,
        description="Rename or move a note. Links to it follow. Use it to tidy your folder or, as "
        "the lead, to move an agent's note into a shared one. The reply says if it waits for a "
        "person's review.",
        arguments=MoveArguments,
        required=("path", "to"),
        replaces=True,
        properties={"path": PATH, "to": string("Its whole new path.")},
    ),
}
