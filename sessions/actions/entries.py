"""Adds entries to a transcript, and keeps the session's summary of it true."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from sessions.actions.sessions import require_active
from sessions.jobs import index_soon
from sessions.models import Entry, EntryKind, Session
from sessions.own_tools import own_tool
from sessions.provenance.index import index_edits
from sessions.search.index import entries_stored
from sessions.transcripts.cleaning import clean_entry_text
from workspaces.credentials import digest
from workspaces.inserting import insert_rows
from workspaces.models import User
from workspaces.text.secrets import mask_and_cut

FIRST_PROMPT_CHARS = 2_000
FURTHEST_CALL = 2_000  # how many entries back the call of a result is looked for


@dataclass(frozen=True, kw_only=True)
class NewEntry:
    kind: str
    text: str
    key: str | None = None
    at: datetime | None = None
    tool: str = ""
    call_id: str = ""
    is_error: bool = False
    subagent: str = ""
    commit: str = ""


REPLACEABLE = ("kind", "text", "at", "tool", "call_id", "is_error", "subagent", "commit")


def screened(entries: Sequence[NewEntry]) -> list[NewEntry]:
    """Mask and cut. This is the slow part, so callers do it before they take a lock."""
    return [_screened(entry) for entry in entries]


def _screened(entry: NewEntry) -> NewEntry:
    limits = settings.LIMITS
    text = clean_entry_text(kind=entry.kind, text=entry.text, limit=limits.entry_chars)
    tool = entry.tool and mask_and_cut(entry.tool, limit=limits.key_chars)
    is_clean = (text, tool) == (entry.text, entry.tool)
    return entry if is_clean else replace(entry, text=text, tool=tool)


def append_entries(
    *,
    session: Session,
    user: User,
    entries: Sequence[NewEntry],
    run_id: UUID | None = None,
    in_import: bool = False,
) -> None:
    """Part of a report or a recording, whose action locks the project and saves the session."""
    if not entries:
        return
    now, was_blank = timezone.now(), not session.entry_count and not session.run_kinds
    by_key = _stored_by_key(session, entries)
    if taken := {key for key, row in by_key.items() if row.user_id != user.pk}:
        # Nobody replaces another person's entry, so theirs is kept beside it.
        entries = [
            replace(entry, key=f"{user.pk}~{digest(entry.key)}")
            if entry.key and entry.key in taken
            else entry
            for entry in entries
        ]
        by_key = _stored_by_key(session, entries)
    ours = _calls_to_watchkeep(session, entries)
    owners = {"session_id": session.pk, "user_id": user.pk, "run_id": run_id}
    touched: dict[int, Entry] = {}
    prompts_changed = False

    moment = next((entry.at for entry in entries if entry.at), now)
    for entry in entries:
        moment = entry.at or moment  # one without a time is dated by its neighbours
        row = by_key.get(entry.key)
        if row is None:
            session.entry_count += 1
            seq = session.entry_count
            row = Entry(seq=seq, key=entry.key, at=moment, **owners)
            if entry.key:
                by_key[entry.key] = row
        values = {name: getattr(entry, name) for name in REPLACEABLE} | {"at": entry.at or row.at}
        if row.is_erased or values.items() <= vars(row).items():
            continue
        session.tool_calls -= row.kind == EntryKind.TOOL_CALL
        session.tool_calls += entry.kind == EntryKind.TOOL_CALL
        prompts_changed |= EntryKind.PROMPT in (entry.kind, row.kind)
        for name, value in values.items():
            setattr(row, name, value)
        row.members_only = entry.kind == EntryKind.TOOL_RESULT and (
            entry.call_id in ours or bool(own_tool(entry.tool))
        )
        touched[row.seq] = row

    if touched:  # sending the same again is harmless, but an archive takes nothing new
        require_active(session)
    for row in touched.values():
        if row.pk:
            row.save(update_fields=[*REPLACEABLE, "members_only"])
    insert_rows([row for row in touched.values() if not row.pk])
    index_edits(session, touched.values())
    if touched:
        if not entries_stored(session, touched.values()):
            transaction.on_commit(lambda: index_soon(in_import=in_import), robust=True)
        _widen_times(session, [min(row.at, now) for row in touched.values()], replacing=was_blank)
    if prompts_changed and not (session.run_kinds and session.first_prompt):
        session.first_prompt = opening(_first_prompt(session))


def opening(prompt: str) -> str:
    return mask_and_cut(prompt.strip(), limit=FIRST_PROMPT_CHARS)


def _calls_to_watchkeep(session: Session, entries: Sequence[NewEntry]) -> set[str]:
    """The ids of calls to Watchkeep's own tools, whose results may quote what only members see."""
    tools = {entry.call_id: entry.tool for entry in entries if entry.kind == EntryKind.TOOL_CALL}
    if earlier := {e.call_id for e in entries if e.kind == EntryKind.TOOL_RESULT} - tools.keys():
        recent = session.entries.filter(seq__gt=session.entry_count - FURTHEST_CALL)
        calls = recent.filter(kind=EntryKind.TOOL_CALL, call_id__in=earlier)
        tools.update(calls.values_list("call_id", "tool"))
    return {call_id for call_id, tool in tools.items() if own_tool(tool)}


def _stored_by_key(session: Session, entries: Sequence[NewEntry]) -> dict[str | None, Entry]:
    if not session.entry_count:
        return {}
    keys = {entry.key for entry in entries if entry.key}
    return {row.key: row for row in session.entries.filter(key__in=keys).order_by()}


def _widen_times(session: Session, moments: list[datetime], *, replacing: bool) -> None:
    """An imported session is dated by its entries, not by its import."""
    if not replacing:
        moments += [session.started_at, session.last_activity_at]
    session.started_at, session.last_activity_at = min(moments), max(moments)


def _first_prompt(session: Session) -> str:
    prompts = session.entries.filter(kind=EntryKind.PROMPT).values_list("text", flat=True)
    return prompts.filter(subagent="").first() or prompts.first() or ""
