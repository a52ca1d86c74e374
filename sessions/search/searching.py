"""Searches the transcripts that an actor may read."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self
from uuid import UUID

from django.conf import settings
from django.db import OperationalError
from django.db.models import Q, Sum

from sessions.jobs import index_waiting
from sessions.models import Entry, Session, WaitingEntry, session_access
from sessions.reading import entry_link
from sessions.search.candidates import candidates_for
from sessions.search.engines import engine_for
from sessions.search.excerpts import Excerpt, excerpt_of
from sessions.search.index import catch_up
from sessions.search.query import Query, parse
from sessions.search.ranking import ranked
from sessions.search.tokens import readable
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.models import Project

CATCH_UP_SECONDS = 2.0


@dataclass(frozen=True)
class Hit:
    entry: Entry
    excerpt: Excerpt

    def get_absolute_url(self) -> str:
        return entry_link(self.entry.session_id, self.entry.seq)


@dataclass(frozen=True)
class Results:
    """Best first. A slice reads just its own entries."""

    query: Query
    ids: list[int]
    still_indexing: bool = False

    def __getitem__(self, part: slice) -> list[Hit]:
        ids = self.ids[part]
        entries = Entry.objects.select_related(
            "user", "session__project__workspace", "session__pull_request"
        ).in_bulk(ids)
        return [self._hit(entries[pk]) for pk in ids if pk in entries]

    def sessions(self) -> dict[int, UUID]:
        """Each entry's session, best first."""
        found = dict(Entry.objects.filter(pk__in=self.ids).values_list("pk", "session"))
        return {pk: found[pk] for pk in self.ids if pk in found}

    def spread(self, *, each: int) -> Self:
        """So that one session cannot fill a page: its other entries follow all sessions' best."""
        seen: Counter[UUID] = Counter()
        rounds = {}
        for pk, session in self.sessions().items():
            rounds[pk] = seen[session] // each
            seen[session] += 1
        return replace(self, ids=sorted(rounds, key=rounds.__getitem__))

    def _hit(self, entry: Entry) -> Hit:
        text = readable(kind=entry.kind, text=entry.text)
        return Hit(entry, excerpt_of(text, query=self.query, project_id=entry.session.project_id))


def search(
    actor: Actor,
    *,
    projects: Sequence[Project],
    text: str,
    pull_request: int | None = None,
    only: Q | None = None,
) -> Results:
    """`only` is a condition on entries."""
    if len(text) > settings.LIMITS.query_chars:
        limit = settings.LIMITS.query_chars
        raise Invalid(f"A query has at most {limit:,} characters.", field="q")
    query, project_ids = parse(text), [project.pk for project in projects]
    if not (query.terms and project_ids):
        return Results(query, [])

    still_indexing = not _caught_up(actor, project_ids)
    visible = Entry.objects.filter(session_access(actor, via="session__"), members_only=False)
    among = visible.filter(only or Q(), session__project__in=project_ids)
    sessions = Session.objects.filter(project__in=project_ids)
    entry_count = sessions.aggregate(count=Sum("entry_count", default=0))["count"]
    if pull_request:
        its_sessions = sessions.visible_to(actor).filter(pull_request__number=pull_request)
        if not (ids := list(its_sessions.values_list("pk", flat=True))):
            return Results(query, [])
        among = among.filter(session__in=ids)
    engine = engine_for(among=among, projects=project_ids, is_few=bool(pull_request))
    candidates = candidates_for(query, engine=engine, entry_count=entry_count)
    return Results(query, ranked(query, candidates), still_indexing)


def _caught_up(actor: Actor, project_ids: list[int]) -> bool:
    waiting = WaitingEntry.objects.filter(project__in=project_ids)
    if not waiting.exists():
        return True
    index_waiting()
    with suppress(OperationalError):  # a database that is busy or full can still be searched
        if catch_up(projects=project_ids, seconds=CATCH_UP_SECONDS, newest_first=True):
            return True
    return not waiting.filter(session_access(actor, via="entry__session__")).exists()
