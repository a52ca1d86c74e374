"""Chooses what a run is told. It stores nothing, so that a preview can ask too."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from django.conf import settings
from django.db import models
from django.db.models import F

from memory.briefings.budget import size_of
from memory.briefings.context import context_items
from memory.briefings.notes import shelf_for
from memory.briefings.offers import Offer, offers_in
from memory.briefings.text import OF_MEMORY, OF_NOTES, LeftOut
from memory.models import (
    BriefingItem,
    Memory,
    NoteVersion,
    Reason,
    Repository,
    Source,
    Status,
    Version,
)
from memory.models.memories import MemoryQuerySet
from memory.notes.learned import Line, lines_among
from memory.notes.notebook import statements_in
from memory.recall.ranking import rank
from workspaces.actor import Actor
from workspaces.models import Agent, Project


class Omission(models.TextChoices):
    """Why a kept memory is not in a briefing."""

    NO_ROOM = "no_room", "Not among the best matches, and there was no room"
    OLDER_LINE = "older_line", "The agent learned it, but newer lines filled the room"
    OTHER_AGENT = "other_agent", "For another agent"
    IN_NOTEBOOK = "in_notebook", "The notebook says it"
    IN_FILE = "in_file", "The harness reads it in the repository"
    REPEATED = "repeated", "Another memory says the same"


@dataclass(frozen=True, kw_only=True)
class Search:
    """Memories that a workflow's node asks for. They have a room of their own."""

    query: str
    limit: int
    most_chars: int


@dataclass(frozen=True, kw_only=True)
class Recipient:
    actor: Actor
    project: Project
    agent: Agent | None
    harness: str = ""
    seed: str = ""
    guidance: str = ""
    search: Search | None = None


@dataclass(frozen=True)
class Choice:
    items: list[BriefingItem] = field(default_factory=list)  # not stored yet
    lines: list[BriefingItem] = field(default_factory=list)  # given if the notebook is
    omitted: dict[Offer, Omission] = field(default_factory=dict)
    eligible: list[Offer] = field(default_factory=list)  # chosen, or out for want of room
    learned: frozenset[Offer] = frozenset()  # those of them that are the agent's own lines
    notes: int = 0  # that concern the run, whether given, named or neither

    def left_out(self, *, given: Sequence[BriefingItem]) -> LeftOut:
        said = {item.statement for item in given if item.reason in OF_MEMORY}
        missed = Counter(
            "lines" if memory in self.learned else memory.scope
            for memory in self.eligible
            if memory.statement not in said
        )
        told_of = {item.note.note_id for item in given if item.note and item.reason in OF_NOTES}
        return LeftOut(**missed, notes=max(0, self.notes - len(told_of)))


def choose(recipient: Recipient, *, task: str) -> Choice:
    project = recipient.project
    notebook = NoteVersion.objects.filter(
        note__project=project, note__is_notebook=True, number=F("note__version")
    ).first()
    kept = Memory.objects.visible_to(recipient.actor).reaching(project).having(Status.KEPT)
    memories = offers_in(kept)
    omitted = _not_needed(memories, recipient, notebook=notebook.text if notebook else "")
    eligible = [memory for memory in memories if memory not in omitted] if omitted else memories

    learned = _learned(recipient, kept, among=eligible)
    shelf = shelf_for(recipient.actor, project, recipient.agent, lines=list(learned))
    recalled = _found(recipient.search, among=eligible) if recipient.search else []
    as_lines = {learned[line]: line.label for line in shelf.lines if learned[line] not in recalled}
    own = frozenset(learned.values())
    unsaid = [memory for memory in eligible if memory not in as_lines]
    chosen = _within_budget(unsaid, task=task, own=own, recalled=recalled)
    for memory in eligible:
        if memory not in chosen and memory not in as_lines:
            omitted[memory] = Omission.OLDER_LINE if memory in own else Omission.NO_ROOM
    items = _memory_items(chosen)
    items += [*shelf.own, *_memory_items(dict.fromkeys(as_lines, Reason.LEARNED), labels=as_lines)]
    items += [*shelf.shared, *shelf.named]
    decisions = [item for item in items if item.reason == Reason.DECISION]
    items += context_items(recipient.actor, project, decisions=decisions)
    if notebook and notebook.text:
        items.insert(0, BriefingItem(reason=Reason.NOTEBOOK, note=notebook))
    lines = _memory_items({memory: Reason.LINE for memory in memories if memory.for_notebook})
    notes = len(shelf.own) + len(shelf.shared) + len(shelf.named) + shelf.unnamed
    return Choice(items, lines, omitted, eligible, own, notes)


def _learned(
    recipient: Recipient, kept: MemoryQuerySet, *, among: list[Offer]
) -> dict[Line, Offer]:
    """Notes are for members. For others, and when pinned, a line is a memory like any other."""
    if recipient.agent is None or not recipient.actor.is_member(recipient.project.workspace_id):
        return {}
    lines = lines_among(kept, agent=recipient.agent, keys_of=[recipient.project.pk])
    offers = {memory.pk: memory for memory in among if not memory.pinned} if lines else {}
    return {line: offers[line.memory_id] for line in lines if line.memory_id in offers}


def _not_needed(
    memories: list[Offer], recipient: Recipient, *, notebook: str
) -> dict[Offer, Omission]:
    circle = recipient.agent.circle().values_list("pk", flat=True) if recipient.agent else []
    in_notebook, in_files = statements_in(notebook), _read_by_harness(recipient)
    omitted, said = {}, set()
    # Where several rows say the same, the pinned one wins, then the project's.
    for memory in sorted(memories, key=lambda row: (not row.pinned, not row.project_id)):
        if memory.audience_id and memory.audience_id not in circle:
            omitted[memory] = Omission.OTHER_AGENT
        elif memory.statement in said:
            omitted[memory] = Omission.REPEATED
        elif memory.statement in in_notebook and not (memory.pinned or memory.flag):
            omitted[memory] = Omission.IN_NOTEBOOK
        elif memory.statement in in_files and not (memory.pinned or memory.flag):
            omitted[memory] = Omission.IN_FILE
        else:
            said.add(memory.statement)
    return omitted


def _read_by_harness(recipient: Recipient) -> set[str]:
    """The statements, still as captured, of the files that this harness loads by itself."""
    if not recipient.harness:
        return set()
    repository = Repository.objects.filter(project=recipient.project)
    read_by = repository.values_list("read_by", flat=True).first() or {}
    sources = Source.objects.filter(
        memory__project=recipient.project,
        memory__version=1,
        path__in=read_by.get(recipient.harness, []),
        is_gone=False,
    )
    return set(sources.values_list("memory__statement", flat=True))


def _within_budget(
    memories: list[Offer], *, task: str, own: frozenset[Offer], recalled: list[Offer]
) -> dict[Offer, Reason]:
    """Pins and decisions, even past the budget; matches for the task; the most recently used.

    The agent's `own` lines have their room under Notes, so an older one comes only as a match.
    """
    limits = settings.LIMITS
    chosen = {memory: Reason.PINNED for memory in memories if memory.pinned}
    decisions = sorted((m for m in memories if m.accepted), key=attrgetter("accepted"))
    chosen |= dict.fromkeys(decisions, Reason.DECISION)
    others = [memory for memory in memories if memory not in chosen]
    matches = rank(others, query=task[: limits.query_chars])[: limits.briefing_matches]
    recent = [memory for memory in others if memory not in own] if own else others
    room = limits.briefing_memory_chars - sum(size_of(memory) for memory in chosen)
    chosen |= dict.fromkeys(recalled, Reason.RECALLED)
    for reason, offered in ((Reason.MATCH, matches), (Reason.RECENT, recent)):
        for memory in offered:
            if (
                len(memory.text) < room
                and memory not in chosen
                and (size := size_of(memory)) <= room
            ):
                chosen[memory] = reason
                room -= size
    return chosen


def _found(search: Search, *, among: list[Offer]) -> list[Offer]:
    """Pins and decisions are given anyway."""
    found, room = [], search.most_chars
    others = [memory for memory in among if not (memory.pinned or memory.accepted)]
    for memory in rank(others, query=search.query[: settings.LIMITS.query_chars])[: search.limit]:
        if len(memory.text) <= room:
            found.append(memory)
            room -= len(memory.text)
    return found


def _memory_items(
    chosen: dict[Offer, Reason], *, labels: Mapping[Offer, str] | None = None
) -> list[BriefingItem]:
    if not chosen:
        return []
    offers = {memory.pk: memory for memory in chosen}
    latest = Version.objects.filter(memory__in=offers, number=F("memory__version")).order_by()
    versions = {version.memory_id: version for version in latest}
    return [
        BriefingItem(
            reason=chosen[memory],
            version=versions[pk],
            of_workspace=memory.project_id is None,
            was_flagged=bool(memory.flag),
            statement=memory.statement,
            label=labels[memory] if labels else "",
        )
        for pk, memory in offers.items()
        if pk in versions  # a preview holds no lock
    ]
