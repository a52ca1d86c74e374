"""Keeps the start and the end of what a command prints."""

import re

_GAP = "[… output left out …]\n"
_BYTES_PER_CHAR = 4


class Output:
    def __init__(self, *, most_chars: int) -> None:
        self._most_chars = most_chars
        self._most_bytes = (most_chars + 1) * _BYTES_PER_CHAR
        self._start = bytearray()
        self._end = bytearray()

    def add(self, chunk: bytes) -> None:
        self._start += chunk[: self._most_bytes - len(self._start)]
        self._end += chunk
        del self._end[: -self._most_bytes]

    def text(self) -> str:
        """Cut only between lines, because half a secret would not be masked."""
        start, end = _decoded(self._start), _decoded(self._end)
        if len(start) <= self._most_chars:
            return start
        room = max(self._most_chars - len(_GAP), 0)
        start = start[: start.rfind("\n", 0, room // 5) + 1]
        _, *whole_lines = re.split(r"[\r\n]", end[-(room - len(start) + 1) :], maxsplit=1)
        return "".join([start, _GAP[: self._most_chars], *whole_lines])


def _decoded(printed: bytearray) -> str:
    return printed.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
