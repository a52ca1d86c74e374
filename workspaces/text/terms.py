"""Turn a document or a query into the terms that search compares."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import pairwise

from Stemmer import Stemmer  # type: ignore[import-not-found, unused-ignore]

# Anything longer is data, not a name, and would only swell an index.
_LONGEST_TERM = 100

# Scripts that glue words together: Thai and Lao, kana, Han and Hangul.
UNSPACED = (
    "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
)

# `\w` leaves out the vowel signs of Indic scripts.
_WORD = rf"(?:[^\W{UNSPACED}]++|[\u0900-\u0963\u0966-\u0dff]|(?!))++(?:(?:\+\+|#)(?!\w))?"
_TOKEN = re.compile(rf"([{UNSPACED}]+)|({_WORD}(?:(?:::|[-./\\:@']){_WORD}|(?!))*+)")
_WORD_SEPARATOR = re.compile(r"[-./\\:@]+")
_PART_BOUNDARY = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Older Pythons put combining marks in order in quadratic time.
_MARK = r"(?:[^\w\s\0-\x7f]|[\uff9e\uff9f])"
_PILE_OF_MARKS = re.compile(f"({_MARK}{{30}})(?:{_MARK}|(?!))++")
_ACCENT = re.compile("[\u0300-\u036f]")

_STOP_WORDS = frozenset(
    """
    a about also am an and any are aren't as at be because been being but by can can't could
    couldn't did didn't do does doesn't doing don't for from had has hasn't have haven't having he
    her here hers him his how i i'd i'll i'm i've if in into is isn't it its just me my no nor not
    of on or our ours please she should shouldn't so some such than that the their theirs them then
    there these they they'll they're they've this those to too us very was wasn't we we'd we'll
    we're we've were weren't what when where which while who whom whose why will with won't would
    wouldn't you you'd you'll you're you've your yours
    """.split()  # noqa: SIM905
)

_stemmer = Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def search_terms(text: str) -> list[str]:
    """Return the folded, stemmed terms of `text`, in order and with repeats.

    A path or identifier gives itself and its parts: `src/resetPassword.ts` is also found as
    `resetPassword.ts`, `resetPassword` and "reset password". A script without spaces gives each
    character and each pair. A term holds no white space, but may hold punctuation.
    """
    terms: list[str] = []
    for run, token in _TOKEN.findall(_without_accents(text)):
        if run:
            terms += [*run, *map("".join, pairwise(run))]
        elif len(token) <= _LONGEST_TERM:
            terms += _cached_terms(token)
        else:
            terms += _terms(token)
    return terms


def fold(text: str) -> str:
    """Return `text` without case, accents or typographic variants."""
    return _without_accents(text).casefold()


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    text = _PILE_OF_MARKS.sub(r"\1", text) if len(text) > _LONGEST_TERM else text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _terms(token: str) -> tuple[str, ...]:
    terms = map(_term, dict.fromkeys(_names_within(token)))
    return tuple(dict.fromkeys(filter(None, terms)))


def _term(name: str) -> str:
    """Empty for a name that is not searched for."""
    name = name.casefold().removesuffix("'s")
    if len(name) > _LONGEST_TERM or name in _STOP_WORDS or not name.strip("_"):
        return ""
    return _stem(name) if name.isalpha() else name


@lru_cache(maxsize=10_000)
def _stem(name: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(name))


_cached_terms = lru_cache(maxsize=20_000)(_terms)


def _names_within(token: str) -> list[str]:
    names = [token]
    for segment in token.replace("\\", "/").split("/"):
        names.append(segment)
        for word in _WORD_SEPARATOR.split(segment):
            names.append(word)
            # Without a capital, the far quicker split gives the same parts, and empty ones.
            names += word.split("_") if word == word.lower() else _PART_BOUNDARY.split(word)
    return names
