"""Takes `path:` and `tag:` out of a query. Inside a quoted phrase they are only words."""

import re
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q

from memory.models import Reference
from memory.notes import paths

_PART = re.compile(
    r'(?<!\S)(?P<name>path|tag):(?:["“”](?P<quoted>[^"“”]*)["“”]?|(?P<bare>\S*))|["“”][^"“”]*["“”]',
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Asked:
    words: str
    filters: list[Q]  # on notes, and all must hold


def split_query(query: str) -> Asked:
    """Nothing is refused: what is too long is cut, and what no database takes is dropped."""
    query = query[: settings.LIMITS.query_chars].encode(errors="replace").decode()
    filters = []

    def taken(part: re.Match[str]) -> str:
        if not part["name"]:
            return part[0]
        if value := paths.key_of(part["quoted"] or part["bare"] or "").strip():
            filters.append(_in_path(value) if part["name"].lower() == "path" else _tagged(value))
        return " "

    words = _PART.sub(taken, " ".join(query.replace("\0", " ").split()))
    return Asked(words.strip(), filters)


def _in_path(part: str) -> Q:
    """A leading slash ties it to the top."""
    part = paths.without_extension(part)
    return Q(key__startswith=part[1:]) if part.startswith("/") else Q(key__contains=part)


def _tagged(tag: str) -> Q:
    tag = tag.strip("#/")
    itself_or_nested = Q(name=tag) | Q(name__startswith=f"{tag}/")
    tags = Reference.objects.filter(itself_or_nested, kind=Reference.Kind.TAG)
    return Q(pk__in=tags.values("note"))
