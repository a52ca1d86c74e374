"""Asks each app's own search, and gives what it finds one shape."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Case, F, Q, When

from memory.models import Status
from memory.notes.search.searching import search_notes
from memory.recall.searching import search as search_memory
from sessions.models import Session, Task
from sessions.search.excerpts import Excerpt, excerpt_of
from sessions.search.query import Query, parse
from sessions.search.searching import search as search_entries
from workspaces.actor import Actor
from workspaces.models import Workspace

MOST_WORDS = 8
MOST_BY_TITLE = 20
MOST_RANKED = 3_000  # memories; recall is made for one project's thousand


@dataclass(frozen=True, kw_only=True)
class Hit:
    url: str
    title: Excerpt | None = None  # a memory has none
    excerpt: Excerpt
    tags: list[str]
    facts: list[str]
    at: datetime


@dataclass(frozen=True)
class Asked:
    actor: Actor
    workspace: Workspace
    text: str

    @cached_property
    def query(self) -> Query:
        return parse(self.text)

    def excerpt(self, text: str) -> Excerpt:
        return excerpt_of(text, query=self.query, project_id=0)  # only a salt for its hashes

    def words_in(self, *fields: str) -> list[Q]:
        """A condition for each word or quoted phrase: one of the fields holds it."""
        words = [a or b for a, b in re.findall(r'["“]([^"“”]+)["”]|([^\s"“”]+)', self.text)]
        each = [Q(*(_holds(name, word) for name in fields), _connector=Q.OR) for word in words]
        return each[:MOST_WORDS] or [Q(pk=None)]


def _holds(field: str, word: str) -> tuple[str, str]:
    """SQLite's LIKE knows the case of ASCII only."""
    return (
        (f"{field}__icontains", word) if word.isascii() else (f"{field}__iregex", re.escape(word))
    )


@dataclass(frozen=True)
class Found:
    """Best first. A slice reads just its own rows."""

    read: Callable[[slice], list[Hit]]
    still_indexing: bool = False

    def __getitem__(self, part: slice) -> list[Hit]:
        return self.read(part)


def find_sessions(asked: Asked) -> Found:
    """Each session once: those with the words in their title, then by their best entry."""
    projects = list(asked.workspace.projects.visible_to(asked.actor))
    results = search_entries(asked.actor, projects=projects, text=asked.text)
    session_of = results.sessions()
    best = {session: pk for pk, session in reversed(session_of.items())}
    titled = Session.objects.visible_to(asked.actor).filter(
        *asked.words_in("title"), project__in=projects
    )
    by_title = titled.values_list("pk", flat=True)[:MOST_BY_TITLE]
    order = list(dict.fromkeys([*by_title, *session_of.values()]))

    def read(part: slice) -> list[Hit]:
        ids = order[part]
        entries = replace(results, ids=[best[pk] for pk in ids if pk in best])[:]
        inside = {hit.entry.session_id: hit for hit in entries}
        sessions = Session.objects.select_related("project", "owner").in_bulk(ids)
        return [
            Hit(
                url=(inside.get(session.pk) or session).get_absolute_url(),
                title=asked.excerpt(str(session)),
                excerpt=(
                    inside[session.pk].excerpt
                    if session.pk in inside
                    else asked.excerpt(session.first_prompt)
                ),
                tags=["Private"] * session.private + ["Archived"] * session.is_archived,
                facts=[session.project.name, str(session.owner)],
                at=session.last_activity_at,
            )
            for session in filter(None, map(sessions.get, ids))
        ]

    return Found(read, results.still_indexing)


def find_memories(asked: Asked) -> Found:
    """Summaries and chat are left out, since their sessions are found."""
    visible = asked.workspace.memories.visible_to(asked.actor)
    memories = visible.filter(session=None).exclude(status=Status.DISMISSED)
    if memories.order_by()[MOST_RANKED:].exists():
        holders = memories.filter(Q(*asked.words_in("text"), _connector=Q.OR))
        memories = memories.filter(pk__in=holders.values("pk")[:MOST_RANKED])
    ranked = search_memory(memories.select_related("project"), query=asked.text)
    return Found(
        lambda part: [
            Hit(
                url=memory.get_absolute_url(),
                excerpt=asked.excerpt(memory.text),
                tags=[] if memory.state == Status.KEPT else [str(memory.state.label)],
                facts=[memory.project.name if memory.project else "Workspace", memory.kind],
                at=memory.created_at,
            )
            for memory in ranked[part]
        ]
    )


def find_notes(asked: Asked) -> Found:
    hits = search_notes(asked.actor, asked.workspace, query=asked.text)
    return Found(
        lambda part: [
            Hit(
                url=hit.get_absolute_url(),
                title=asked.excerpt(hit.note.name),
                excerpt=hit.excerpt,
                tags=[],
                facts=[hit.note.path],
                at=hit.note.updated_at,
            )
            for hit in hits[part]
        ]
    )


def find_tasks(asked: Asked) -> Found:
    """One without a title was only named by a run, and is as private as that."""
    tasks = (
        Task.objects.filter(project__in=asked.workspace.projects.visible_to(asked.actor))
        .filter(*asked.words_in("key", "title", "description"))
        .exclude(title="")
        .select_related("project__workspace")
        .order_by(
            Case(
                When(key__iexact=asked.text, then=0),
                When(Q(*asked.words_in("title")), then=1),
                default=2,
            ),
            F("done_at").desc(nulls_first=True),
            "-pk",
        )
    )
    return Found(
        lambda part: [
            Hit(
                url=task.get_absolute_url(),
                title=asked.excerpt(f"{task.key} {task.title}"),
                excerpt=asked.excerpt(task.description),
                tags=["Done"] * task.is_done,
                facts=[task.project.name],
                at=task.created_at,
            )
            for task in tasks[part]
        ]
    )
