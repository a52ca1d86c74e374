"""What an agent learned shows in its note for that project. The lines are the memory rows."""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.db.models import Q, QuerySet

from memory.models import Memory, Note, Origin, Source, Status
from memory.models.memories import MemoryQuerySet
from memory.notes import paths
from memory.notes.storing import store
from workspaces.actor import Actor
from workspaces.models import Agent, Project

_DATE = r"[\[(*]{0,2}\d{4}-\d\d-\d\d[\])*]{0,2}"
_GAP = r"[ :,·|\u2013\u2014-]"
_KEY = r"[\[(*]{0,2}(?P<key>[A-Za-z][A-Za-z0-9._]*-\d+|#\d+)[\])*]{0,2}"
# A prefix ends in a mark or a bracket, or "2026-03-01 is the cutoff" would lose its subject.
_ENDING = r"(?: ?[:·|\u2013\u2014-]\** +|(?<=[\])]) +)(?=\S)"
_DATED = re.compile(rf"(?:[-*] )?{_DATE}(?:{_GAP}{{1,3}}{_KEY})?{_ENDING}")
_KEYED = re.compile(rf"(?:[-*] )?{_KEY}{_ENDING}")


@dataclass(frozen=True, kw_only=True)
class Line:
    memory_id: UUID
    text: str
    day: date
    task_key: str
    is_own: bool  # for this agent alone

    @property
    def label(self) -> str:
        return f"{self.day} {self.task_key}".strip()


def without_prefix(text: str, project: Project | None) -> str:
    """An agent that has seen dated lines tends to write them. A key alone goes only if it is a
    task's, since `ADR-0005: …` means something."""
    while True:
        prefix = _DATED.match(text)
        if prefix is None and project and (keyed := _KEYED.match(text)):
            prefix = keyed if project.tasks.filter(key__iexact=keyed["key"]).exists() else None
        if prefix is None:
            return text
        text = text[prefix.end() :]


def lines_among(memories: MemoryQuerySet, *, agent: Agent, keys_of: Container[int]) -> list[Line]:
    """What the agent and those that share its memory learned, the newest first.

    A line of the workspace may come from any project. Only those in `keys_of` show their task.
    """
    sources = learnings().filter(agent__in=agent.circle(), memory__in=memories.for_agent(agent))
    rows = sources.order_by("id").values_list(
        "memory", "memory__text", "created_at", "task_key", "project", "memory__audience"
    )
    lines: dict[UUID, Line] = {}
    for pk, text, moment, task_key, project, audience in rows:
        key = task_key if project in keys_of else ""
        line = Line(memory_id=pk, text=text, day=moment.date(), task_key=key, is_own=bool(audience))
        lines.setdefault(pk, line)
    return list(lines.values())[::-1]


def lines_of(actor: Actor, note: Note) -> list[Line]:
    """Empty for any note but an agent's for a project, and its general one."""
    if note.agent is None or note.key != paths.key_of(
        paths.learning_path(note.agent, note.project)
    ):
        return []
    scope = Q(project=note.project)
    if note.project is None:
        scope |= Q(project__is_default=True)
    memories = shown_as_lines(actor).filter(scope, workspace=note.workspace_id)
    readable = Project.objects.visible_to(actor).filter(workspace=note.workspace_id)
    return lines_among(memories, agent=note.agent, keys_of={*readable.values_list("pk", flat=True)})


def shown_as_lines(actor: Actor) -> MemoryQuerySet:
    """The lead looks into every folder, but not at a line that an agent keeps for itself."""
    kept = Memory.objects.visible_to(actor).having(Status.KEPT)
    return kept.for_agent(actor.agent) if actor.is_agent else kept


def show_in_notes(memory: Memory) -> None:
    """Part of keeping a memory, or of adding a source to one that is kept."""
    if memory.status == Status.KEPT:
        for agent in Agent.objects.filter(pk__in=learnings().filter(memory=memory).values("agent")):
            _require_note(agent, memory.project)


def keep_learning_notes(agent: Agent) -> None:
    """Part of moving or deleting the agent's notes, or of changing whom it shares with."""
    sources = learnings().filter(agent__in=agent.circle(), memory__status=Status.KEPT)
    scopes = set(sources.values_list("memory__project", flat=True))
    projects = Project.objects.in_bulk(scopes - {None})
    for scope in scopes:
        _require_note(agent, projects.get(scope))


def learnings() -> QuerySet[Source]:
    """An agent that repeats what it was told has not learned it."""
    return Source.objects.filter(
        origin=Origin.LEARNED,
        is_echo=False,
        agent__isnull=False,
        memory__for_notebook=False,
        memory__decision=None,
    )


def _require_note(agent: Agent, project: Project | None) -> None:
    workspace, path = agent.workspace, paths.learning_path(agent, project)
    if not workspace.notes.filter(key=paths.key_of(path)).exists():
        project = None if project is None or project.is_default else project
        note = Note(workspace=workspace, path=path, project=project, agent=agent.memory_owner)
        store(note, editor=None)
