"""A session as Markdown, for a hand-off or a pull request's description."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import QueryDict

from agents.export.paging import BrokenOff, in_pages, require_still_there
from agents.export.summary import shortened, stamp, summary_of
from sessions.models import Entry, EntryKind, Session
from sessions.reading import Block, last_page, transcript_page
from sessions.transcripts.tool_calls import ToolCall
from workspaces.actor import Actor
from workspaces.text.markup import code, fenced, folded, inline, quoted

BRIEF_CHARS = 60_000  # GitHub takes 65,536, and people add words of their own
LEFT_OUT = "The rest is left out, to fit a pull request. The session has it all."

_SIGNS = {"added": "+", "removed": "-", "context": " ", "gap": "@@ "}


def as_markdown(actor: Actor, session: Session, *, brief: bool = False) -> Iterator[str]:
    conversation = (_said if brief else _everything)(actor, session)
    blocks = chain(summary_of(actor, session), ["## Conversation"], conversation)
    paragraphs = (f"{block}\n\n" for block in blocks)
    try:
        yield from _within_limit(paragraphs) if brief else paragraphs
        require_still_there(actor, session)
    except BrokenOff as error:
        yield f"**{error.notice}**\n"


def _within_limit(paragraphs: Iterable[str]) -> Iterator[str]:
    """Whole paragraphs only, so that no fence is left open."""
    room = BRIEF_CHARS
    for paragraph in paragraphs:
        room -= len(paragraph.encode("utf-16-le")) // 2  # a browser counts an emoji twice
        if room < 0:
            yield f"*{LEFT_OUT}*\n"
            return
        yield paragraph


def _said(actor: Actor, session: Session) -> Iterator[str]:
    kinds = (EntryKind.PROMPT, EntryKind.MESSAGE)
    said = session.entries_for(actor).filter(kind__in=kinds, subagent="").select_related("user")
    for page in in_pages(said, by="seq"):
        yield from (_turn(entry, shortened(entry.text)) for entry in page)


def _everything(actor: Actor, session: Session) -> Iterator[str]:
    subagent = ""
    for number in range(1, last_page(session) + 1):
        page = transcript_page(actor, session, QueryDict(f"page={number}"), with_results=True)
        require_still_there(actor, session)
        for block in page.rows:
            if block.entry.subagent != subagent:
                subagent = block.entry.subagent
                yield f"### Subagent {code(subagent)}" if subagent else "### Main conversation"
            yield _block(block)


def _block(block: Block) -> str:
    entry = block.entry
    if block.call:
        return _call(block.call, results=block.results)
    if entry.kind in (EntryKind.PROMPT, EntryKind.MESSAGE):
        return _turn(entry, entry.text)
    if entry.kind == EntryKind.THINKING:
        return folded("Thought", quoted(entry.text))
    if entry.kind == EntryKind.EVENT and "\n" not in entry.text.strip():
        commit = f" {code(entry.commit[:12])}" if entry.commit else ""
        return f"**Event:** {inline(entry.text)}{commit}"
    label = "Error" if entry.is_error else entry.get_kind_display().capitalize()
    return folded(label, fenced(entry.text), subject=entry.tool)


def _turn(entry: Entry, text: str) -> str:
    speaker = "**Agent**"
    if entry.kind == EntryKind.PROMPT:
        is_named = entry.session.is_conversation and not entry.subagent
        sender = f" from {inline(str(entry.user))}" if is_named else ""
        speaker = f"**Prompt**{sender}, {stamp(entry.at)}"
    return f"{speaker}\n\n{quoted(text.strip())}"


def _call(call: ToolCall, *, results: list[Entry]) -> str:
    inside = [fenced(call.detail)] if call.detail else []
    if call.diff:
        diff = "\n".join(_SIGNS[line.kind] + line.text for line in call.diff)
        inside.append(fenced(diff, language="diff"))
    inside += [fenced(result.text) for result in results if result.text]
    verb = f"Failed: {call.verb}" if any(result.is_error for result in results) else call.verb
    if not inside:
        return f"**{inline(verb)}** {code(call.subject) if call.subject else ''}".rstrip()
    return folded(verb, *inside, subject=call.subject)
