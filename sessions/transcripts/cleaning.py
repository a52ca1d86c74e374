"""Makes transcript text fit to store: no NUL or lone surrogates, no secrets, within a limit.

The connector cleans text before it leaves a machine and the server cleans it again, so cleaning
what is already clean changes nothing.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from workspaces.text.json_size import has_more_values
from workspaces.text.lines import single_spaced
from workspaces.text.secrets import mask_and_cut

CUT_MARKER = "… [cut]"

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_JSON_STRING = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+|(?!))*+")')
_ANY_JSON = json.JSONDecoder(parse_int=str)  # int() refuses very long numbers
_SHORTEST_CUT_STRING = 24
_NAME_CHARS = 100
_MOST_VALUES = 100_000  # more than an entry can hold


class _String(NamedTuple):
    """One string of a JSON text, as written, after the punctuation and numbers that lead to it."""

    lead: str
    literal: str
    is_name: bool
    name: str  # that it is the value of, if any


def drop_unstorable(text: str) -> str:
    """Drop NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot encode."""
    return text.replace("\0", "") if text.isascii() else _UNSTORABLE.sub("", text)


def clean_label(text: str, *, limit: int) -> str:
    """Clean a title or a name, and keep it to one line."""
    return mask_and_cut(single_spaced(drop_unstorable(text)), limit=limit)


def clean_entry_text(*, kind: str, text: str, limit: int) -> str:
    """Clean an entry's text. A tool call's JSON stays JSON unless its structure is too long."""
    text = drop_unstorable(text)
    if kind == "tool_call" and _is_json(text):
        text = _clean_json(text, limit=limit)
        if len(text) <= limit:
            return text
    return mask_and_cut(text, limit=limit, marker=CUT_MARKER)


def _is_json(text: str) -> bool:
    if has_more_values(text, than=_MOST_VALUES):
        return False
    try:
        _ANY_JSON.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def _clean_json(text: str, *, limit: int) -> str:
    """Rewrite only the strings that need it, so that spacing, numbers and order all survive."""
    pieces = _JSON_STRING.split(text, maxsplit=limit // 2)  # more strings than that never fit
    strings = list(_masked_strings(pieces, limit=limit))
    values = [len(string.literal) for string in strings if not string.is_name]
    length = sum(len(string.lead) + len(string.literal) for string in strings) + len(pieces[-1])
    share = _fair_share(values, room=limit - (length - sum(values)))
    if share is not None and share >= _SHORTEST_CUT_STRING:
        strings = [string if string.is_name else _cut(string, length=share) for string in strings]
    return "".join(string.lead + string.literal for string in strings) + pieces[-1]


def _masked_strings(pieces: list[str], *, limit: int) -> Iterator[_String]:
    previous = ""
    for lead, literal, after in zip(pieces[:-1:2], pieces[1::2], pieces[2::2], strict=True):
        name = previous[-_NAME_CHARS:] if lead.strip() == ":" else ""
        value = json.loads(literal)
        masked = _mask_value(drop_unstorable(value), name=name, limit=limit)
        yield _String(
            lead=lead,
            literal=literal if masked == value else _encode(masked),
            is_name=after.lstrip().startswith(":"),
            name=name,
        )
        previous = masked


def _mask_value(value: str, *, name: str, limit: int) -> str:
    """Show the screen a value beside its name: "hunter22" is a secret only as a password."""
    if name:
        quote = next((mark for mark in "\"'`" if mark not in value), "'")
        opening = f'"{name}": {quote}'
        pair = mask_and_cut(
            opening + value + quote, limit=len(opening) + limit + 1, marker=CUT_MARKER
        )
        if pair.startswith(opening):
            return pair.removeprefix(opening).removesuffix(quote)
    return mask_and_cut(value, limit=limit, marker=CUT_MARKER)


def _fair_share(lengths: list[int], *, room: int) -> int | None:
    """The length to cut the longest strings to so that all fit, or None when they already do."""
    for done, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - done)
        if length > share:
            return share
        room -= length
    return None


def _cut(string: _String, *, length: int) -> _String:
    literal = string.literal
    if len(literal) <= length:
        return string
    value = json.loads(literal)
    keep = len(value)
    while len(literal) > length:  # an escape takes more room than the character it stands for
        keep = keep * length // len(literal)
        kept = _mask_value(value, name=string.name, limit=keep) if keep > len(CUT_MARKER) else ""
        # Without a quote that was cut off, what is left may read as a secret.
        literal = _encode(_mask_value(kept, name=string.name, limit=length) or CUT_MARKER)
    return string._replace(literal=literal)


def _encode(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
