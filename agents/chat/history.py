"""What has been said in a session, for an agent that was not there."""

from django.conf import settings

from agents.models import Run
from sessions.models import Entry, EntryKind
from sessions.transcripts.tool_calls import describe_call
from workspaces.actor import Actor
from workspaces.text.lines import headline

TOLD = (EntryKind.PROMPT, EntryKind.MESSAGE, EntryKind.TOOL_CALL, EntryKind.EVENT)
MOST_ENTRIES = 1_000
MESSAGE_CHARS = 8_000


def history_before(run: Run, *, after: int = 0) -> list[str]:
    """The latest that fits, in order. Tools' results are left out, and so is mail still to come."""
    session = run.session
    to_come = [message.entry_key for message in session.messages.filter(delivered_at=None)]
    entries = (
        session.entries_for(Actor(run.user))
        .filter(seq__gt=after, kind__in=TOLD, subagent="")
        .exclude(run_id=run.pk)
        .exclude(key__in=to_come)
        .select_related("user")
    )
    told: list[str] = []
    room = settings.LIMITS.resumed_chars
    for entry in entries.reverse()[:MOST_ENTRIES].iterator(chunk_size=50):
        if (room := room - len(line := _line(entry))) < 0:
            break
        told.append(line)
    if left_out := entries.count() - len(told):
        told.append(f"({left_out:,} earlier entries are left out. recall_sessions finds them.)")
        if not after:
            told.append(f"The first prompt: {session.first_prompt}")
    return told[::-1]


def _line(entry: Entry) -> str:
    if entry.kind == EntryKind.TOOL_CALL:
        call = describe_call(tool=entry.tool, text=entry.text)
        return f"(The agent's tool call: {headline(f'{call.verb} {call.subject}')})"
    if entry.kind == EntryKind.EVENT:
        return f"({headline(entry.text)})"
    speaker = entry.user if entry.kind == EntryKind.PROMPT else "The agent"
    ending = " […]" if len(entry.text) > MESSAGE_CHARS else ""
    # Indented, so that no line of it passes for another speaker's.
    return f"{speaker}: " + "\n  ".join(entry.text[:MESSAGE_CHARS].splitlines()) + ending
