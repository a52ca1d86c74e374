"""Turns a note into what search reads. Its one row goes with it, so no word stays behind."""

import re
from functools import lru_cache
from zlib import crc32

from memory.notes import paths
from sessions.search.tokens import pieces_of, terms_of

CODE_BYTES = 4
NAME_REPEATS = 3  # a name says more than a heading
_LONGEST_CACHED = 100
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t](.*)", re.MULTILINE)


def code_of(term: str) -> int:
    return crc32(term.encode()) or 1  # 0 stands between two texts


def coded(text: str) -> bytes:
    pieces = pieces_of(text)
    return b"".join([(_cached if len(p) <= _LONGEST_CACHED else _coded)(p) for p in pieces])


def terms_of_note(*, path: str, text: str) -> dict[str, bytes]:
    """The fields of `NoteTerms`."""
    titles = [paths.name_of(path)] * NAME_REPEATS + _HEADING.findall(text)
    return {"titles": coded("\n".join(titles)), "words": coded(searchable(path=path, text=text))}


def searchable(*, path: str, text: str) -> str:
    return f"{path.replace('/', ' ')}\n{text}"


def _coded(piece: str) -> bytes:
    return b"".join(code_of(term).to_bytes(CODE_BYTES, "little") for term in terms_of(piece))


_cached = lru_cache(maxsize=50_000)(_coded)
