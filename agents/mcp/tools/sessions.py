"""The tools for the session that an agent is in."""

from typing import Any

from django.conf import settings

from agents.diagnostics import diagnostics_of
from agents.mcp.tools.shape import Caller, Tool, string
from sessions.actions.recording import record_session as record
from sessions.api.serializers import new_entries
from sessions.models import EntryKind
from workspaces.api.fields import Body, Name, Text


def record_session(caller: Caller, **recording: Any) -> str:
    session, _ = record(actor=caller.actor, project=caller.project, **recording)
    address = settings.PUBLIC_URL + session.get_absolute_url()
    return f"Recorded. The session has {session.entry_count} entries: {address}"


def get_session_status(caller: Caller) -> str:
    run, lines = caller.run, [f"Project: {caller.project}"]
    if run is None:
        return f"{lines[0]}\nSession: unknown, since no run's token or hook is tied to this call."
    lines += [
        f"Session: {settings.PUBLIC_URL}{run.session.get_absolute_url()}",
        f"Run: {run.pk}, {run.state.label.lower()}, after {run.step_count} steps",
    ]
    if caller.actor.is_member(caller.project.workspace_id):
        lines += [f"{fact.label}: {fact}" for fact in diagnostics_of(run.session)]
    return "\n".join(lines)


class RecordArguments(Body):
    key = Name()
    entries = new_entries(required=True)
    title = Text(required=False, allow_blank=True)


TOOLS = {
    "record_session": Tool(
        act=record_session,
        description="Add entries to a transcript that the team can read. Use it when a person asks "
        "you to record the session, and only if get_session_status shows none: a session that "
        "Watchkeep already follows is recorded for you.",
        arguments=RecordArguments,
        required=("key", "entries"),
        replaces=True,
        properties={
            "key": string("Names the session. The same key appends."),
            "title": string("Optional."),
            "entries": {
                "type": "array",
                "items": {
                    "type": "object",
                    "required": ["kind", "text"],
                    "properties": {
                        "kind": string("What it is.", enum=EntryKind.values),
                        "text": string("Its words."),
                        "key": string("Optional. A later entry with this key replaces it."),
                        "tool": string("For a tool call or result, the tool's name."),
                    },
                },
            },
        },
    ),
    "get_session_status": Tool(
        act=get_session_status,
        description="Get this session's link and diagnostics: where it runs, its branch and model, "
        "context used, and which instruction files, hooks, skills and MCP servers are loaded. Use "
        "it when a person asks about the session, or when your setup seems not to be as expected.",
        arguments=Body,
        reads_only=True,
        properties={},
    ),
}
