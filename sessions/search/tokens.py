"""Turns text into what the index holds: its terms in order, each as a short hash.

FTS5 and GIN keep what was deleted until they next tidy up, so they are never given a word. The
hash differs by project, so a search does no work for the projects that it leaves out.
"""

import json
import re
import string
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from hashlib import blake2b

from sessions.models import EntryKind
from workspaces.text.terms import fold, search_terms

TOKEN_CHARS = 7
MOST_TOKENS = 140_000  # a tsvector holds 1 MB
_LONGEST_CACHED, _MOST_CACHED = 100, 40_000

_BREAKS = '!"$%&()*,;<=>?[]^`{|}~'  # the punctuation that joins no path and no name
_TO_SPACES = bytes.maketrans(_BREAKS.encode(), b" " * len(_BREAKS))
_TO_LETTERS = (string.ascii_lowercase.encode() * 10)[:256]
_SMALL_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")

PIECE = re.compile(rf"[^\s{re.escape(_BREAKS)}]+")


def readable(*, kind: str, text: str) -> str:
    """A tool call is stored as JSON, whose escapes would stick to its words."""
    if kind != EntryKind.TOOL_CALL or not text.startswith("{"):
        return text
    try:
        return "\n".join(_values(json.loads(text))).encode(errors="replace").decode()
    except (ValueError, RecursionError):  # it was cut
        return _ESCAPED_SPACE.sub(" ", text)


def _values(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    else:
        yield str(value)


def pieces_of(text: str) -> list[str]:
    """The same as `PIECE.findall`, in a fraction of the time."""
    spaced = text.encode(errors="surrogatepass").translate(_TO_SPACES)
    return spaced.decode(errors="surrogatepass").split()


def terms_of(piece: str) -> list[str]:
    """Stop words count too, for the sake of phrases, and of a search for "don't"."""
    return search_terms(piece) or _SMALL_WORD.findall(fold(piece))


def token(term: str, project_id: int) -> str:
    digest = blake2b(f"{project_id} {term}".encode(), digest_size=TOKEN_CHARS).digest()
    return digest.translate(_TO_LETTERS).decode()


def tokens_of(text: str, project_id: int) -> str:
    hashed = map(_pieces_in(project_id).__getitem__, pieces_of(text))
    return " ".join(filter(None, hashed))[: MOST_TOKENS * (TOKEN_CHARS + 1) - 1]


def tokens_of_piece(piece: str, project_id: int) -> str:
    return _pieces_in(project_id)[piece]


class _Memo(dict[str, str]):
    """A hit costs a fifth of `lru_cache`'s, and an entry has a hundred of them."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self.compute = compute

    def __missing__(self, text: str) -> str:
        result = self.compute(text)
        if len(self) >= _MOST_CACHED:
            self.clear()
        if len(text) <= _LONGEST_CACHED:
            self[text] = result
        return result


@lru_cache(maxsize=3)
def _pieces_in(project_id: int) -> _Memo:
    token_of = _Memo(partial(token, project_id=project_id)).__getitem__
    return _Memo(lambda piece: " ".join(map(token_of, terms_of(piece))))
