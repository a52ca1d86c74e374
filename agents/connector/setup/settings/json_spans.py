"""Reads JSON with comments, and tells where in the text each value is."""

import json
import re
from typing import Any, NamedTuple

Address = tuple[str | int, ...]  # the keys and indexes that lead to a value

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.|(?!))*+")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_decode_at = json.JSONDecoder().raw_decode


class Span(NamedTuple):
    key: str | int
    start: int  # of the key, in an object
    value_start: int
    end: int


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError, with the line and the cause. A blank text has no settings."""
    bare = without_comments(text)
    try:
        content = json.loads(bare) if bare.strip() else {}
    except json.JSONDecodeError as error:
        is_dangling = re.search(r",\s*[]}]\Z", bare[: error.pos + 1])
        cause = "a comma comes before this closing bracket" if is_dangling else error.msg
        raise ValueError(f"line {error.lineno}, column {error.colno}: {cause}") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(content, dict):
        raise ValueError("it does not hold a JSON object")
    return content


def without_comments(text: str) -> str:
    """Comments become spaces, so that every position stays the same."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def find(bare: str, address: Address) -> Span | None:
    if not bare.strip():
        return None
    start = len(bare) - len(bare.lstrip())
    span = Span("", start, start, len(bare.rstrip()))
    for key in address:
        by_key = {child.key: child for child in children(bare, span)}  # the last of a key counts
        if key not in by_key:
            return None
        span = by_key[key]
    return span


def children(bare: str, parent: Span) -> list[Span]:
    opening = bare[parent.value_start]
    spans: list[Span] = []
    position = parent.value_start + 1
    while opening in "{[" and (start := _next_token(bare, position)) < parent.end - 1:
        key, position = _decode_at(bare, start) if opening == "{" else (len(spans), start)
        value_start = _next_token(bare, position)
        _, position = _decode_at(bare, value_start)
        spans.append(Span(key, start, value_start, position))
    return spans


def _next_token(bare: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(bare, position)
    return gap.end() if gap else position
