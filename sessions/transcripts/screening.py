"""Makes a reader's records safe to send: masked, within the limits, and free of our own text."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from sessions.transcripts.cleaning import CUT_MARKER, clean_entry_text, clean_label, drop_unstorable
from sessions.transcripts.injected import without_injected
from sessions.transcripts.records import MOST_TOKENS, Context, Entry, Gap, Record, Title, Usage
from workspaces.limits import Limits

_LIMITS = Limits()


def screen(record: Record, *, is_exported: bool = False) -> Iterator[Record]:
    """An export holds what a server had stored, so no hook has put text into it."""
    match record:
        case Entry():
            yield from _screen_entry(record, is_exported=is_exported)
        case Usage() if not _has_usable_counts(record):
            yield Gap.UNREADABLE_USAGE
        case Context() if record.used > MOST_TOKENS:
            pass
        case Usage():
            model = _clean_name(record.model)
            yield record if model == record.model else replace(record, model=model)
        case Title():
            if text := clean_title(record.text):
                yield Title(text)
        case _:
            yield record


def clean_title(text: str) -> str:
    return clean_label(without_injected(text), limit=_LIMITS.title_chars)


def _has_usable_counts(usage: Usage) -> bool:
    """A reader may add or subtract counts that are each within bounds."""
    counts = (usage.input, usage.cache_write, usage.cache_read, usage.output)
    return all(0 <= count <= MOST_TOKENS for count in counts)


def _screen_entry(entry: Entry, *, is_exported: bool) -> Iterator[Entry | Gap]:
    said = entry.text if is_exported else without_injected(entry.text)
    if entry.text and not said:
        return
    text = clean_entry_text(kind=entry.kind, text=said, limit=_LIMITS.entry_chars)
    tool = _clean_name(entry.tool or "") or None
    is_unchanged = text == entry.text and tool == entry.tool
    yield entry if is_unchanged else replace(entry, text=text, tool=tool)
    if text != said:
        if len(said) > _LIMITS.entry_chars and CUT_MARKER in text:
            yield Gap.CUT_ENTRY
        if _has_invalid_characters(entry):
            yield Gap.INVALID_CHARACTERS


@lru_cache(maxsize=64)  # a transcript names the same few tools and models over and over
def _clean_name(name: str) -> str:
    return clean_label(name, limit=_LIMITS.key_chars)


def _has_invalid_characters(entry: Entry) -> bool:
    has_escaped_nul = entry.kind == "tool_call" and r"\u0000" in entry.text.replace(r"\\", "")
    return has_escaped_nul or drop_unstorable(entry.text) != entry.text
