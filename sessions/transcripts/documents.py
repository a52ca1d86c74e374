"""Streams a transcript that is one JSON object around long lists, however it is laid out.

The object is read as rows: its head, which is all but the lists, and then `{name: [item]}` for
each item. So a reader treats the pieces exactly as it would treat the whole.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from sessions.transcripts import lines
from sessions.transcripts.compression import DamagedArchive
from sessions.transcripts.fields import JsonObject
from sessions.transcripts.records import Gap

_LISTS = ("messages", "entries", "usage", "runs", "steps")
_READ_BYTES = 64 * 1024
_DECODER = json.JSONDecoder(strict=False)
# Some versions of `opencode export` print their notice into the export.
_FILLER = re.compile("(?:[\\s,:\0\x1a\ufeff]|Exporting session: \\w+|(?!))*+")
_BROKEN = (ValueError, RecursionError, DamagedArchive)


def read_head(stream: BinaryIO) -> JsonObject | None:
    """The document with its lists left empty, or None when the file is no such document."""
    head: JsonObject = {}
    text = _Text(stream)
    try:
        for name, value, is_item in _members(text):
            head[name] = [] if is_item else value
        if text.peek():
            return None
    except _BROKEN:
        pass  # what came before the break is still worth reading
    return head if any(head.get(name) == [] for name in _LISTS) else None


def read_items(stream: BinaryIO) -> Iterator[JsonObject | Gap]:
    text = _Text(stream)
    try:
        for name, value, is_item in _members(text):
            if is_item:
                yield {name: [value]}
    except _BROKEN:
        yield Gap.BROKEN_OFF
    if text.has_wrong_bytes:
        yield Gap.WRONG_ENCODING


def _members(text: "_Text") -> Iterator[tuple[str, Any, bool]]:
    """Each name with its value. A long list comes as an empty one, and then item by item."""
    if not text.take("{"):
        raise ValueError("not an object")
    while not text.take("}"):
        name = str(text.value())
        if name in _LISTS and text.take("["):
            yield name, [], False
            while not text.take("]"):
                yield name, text.value(), True
        else:
            yield name, text.value(), False


class _Text:
    """A window on a file's text, which grows until it holds the next whole value."""

    def __init__(self, stream: BinaryIO) -> None:
        self._decoder = codecs.getincrementaldecoder(lines.encoding_of(stream))()
        self._stream = stream
        self._window, self._position = "", 0
        stream.seek(0)

    @property
    def has_wrong_bytes(self) -> bool:
        return self._decoder.errors == "replace"

    def peek(self) -> str:
        """The next character that means something, or nothing at the end of the file."""
        while True:
            if filler := _FILLER.match(self._window, self._position):
                self._position = filler.end()
            if self._position < len(self._window) or not self._widen():
                return self._window[self._position : self._position + 1]

    def take(self, bracket: str) -> bool:
        is_next = self.peek() == bracket
        self._position += is_next
        return is_next

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._position)
            except ValueError:
                if not self._widen():
                    raise
            else:
                if end < len(self._window) or not self._widen():  # a number may go on
                    self._position = end
                    return value

    def _widen(self) -> bool:
        held = len(self._window) - self._position
        more = self._stream.read(max(0, min(max(held, _READ_BYTES), lines.LINE_BYTES - held)))
        if more:
            self._window, self._position = self._window[self._position :] + self._decode(more), 0
        return bool(more)

    def _decode(self, content: bytes) -> str:
        try:
            return self._decoder.decode(content)
        except UnicodeDecodeError:
            self._decoder.errors = "replace"
            return self._decoder.decode(content)
