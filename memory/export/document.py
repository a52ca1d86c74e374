"""Memory as JSON, as far as its viewer may read it. The Markdown is drawn from the same records."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import F
from django.utils import timezone
from rest_framework.utils.encoders import JSONEncoder

from memory.api.serializers import MemorySerializer
from memory.authors import add_credits
from memory.models import Decision, Memory, Note, Version
from workspaces.access import require_person, require_workspace_role
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.roles import WorkspaceRole

FORMAT = {"format": "watchkeep.memory", "version": 1}
ROWS_AT_ONCE = 200
DECISION_FIELDS = (
    *("id", "number", "status", "title", "context", "decision", "rationale"),
    *("created_at", "settled_at"),
)

Record = dict[str, Any]


@dataclass(frozen=True)
class Export:
    actor: Actor
    workspace: Workspace
    project: Project | None  # None: the workspace's own, and that of every readable project

    @cached_property
    def scopes(self) -> dict[int | None, str | None]:
        """The short name of each project by its id, in order. None is the workspace."""
        if self.project:
            return {self.project.pk: self.project.slug}
        projects = self.workspace.projects.visible_to(self.actor)
        return {None: None, **dict(projects.values_list("pk", "slug"))}

    def memories(self) -> Iterator[Record]:
        """A decision's own row is left to the log."""
        rows = self.workspace.memories.visible_to(self.actor).filter(decision=None)
        rows = rows.filter(project=self.project) if self.project else rows
        listed = self._by_scope(rows.order_by("created_at", "id").values("project", "id"))
        ids = [row["id"] for row in listed]
        for start in range(0, len(ids), ROWS_AT_ONCE):
            batch = ids[start : start + ROWS_AT_ONCE]
            found = rows.select_related("audience").in_bulk(batch)
            yield from self._records([found[pk] for pk in batch if pk in found])

    def decisions(self) -> Iterator[Record]:
        rows = Decision.objects.visible_to(self.actor).filter(project__in=self.scopes)
        fields = ("project", *DECISION_FIELDS, "superseded_by__number")
        for row in self._by_scope(rows.order_by("number").values(*fields)):
            row["superseded_by"] = row.pop("superseded_by__number")
            yield row

    def notebooks(self) -> Iterator[Record]:
        """Those that say anything."""
        rows = Note.objects.visible_to(self.actor).filter(project__in=self.scopes, is_notebook=True)
        return self._by_scope(
            rows.exclude(text="").values("project", "version", "updated_at", "text")
        )

    def _by_scope(self, rows: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
        """Scope by scope, with the project's short name in place of its id."""
        grouped = defaultdict(list)
        for row in rows:
            grouped[row["project"]].append(row)
        for pk, slug in self.scopes.items():
            yield from ({**row, "project": slug} for row in grouped[pk])

    def _records(self, memories: Sequence[Memory]) -> Iterator[Record]:
        add_credits(self.actor, memories)
        versions: dict[Any, list[Record]] = {memory.pk: [] for memory in memories}
        # An earlier wording may never have been kept, so the history is for those who review.
        rows = Version.objects.filter(memory__in=memories).order_by("number")
        if not self.actor.is_member(self.workspace.pk):
            rows = rows.filter(number=F("memory__version"))
        for row in rows.values("memory", "number", "kind", "text", "created_at"):
            versions[row["memory"]].append({k: v for k, v in row.items() if k != "memory"})
        for memory, record in zip(
            memories, MemorySerializer(memories, many=True).data, strict=True
        ):
            slug = self.scopes[memory.project_id]
            yield {"project": slug, **record, "versions": versions[memory.pk]}


def export_of(actor: Actor, workspace: Workspace, project: Project | None) -> Export:
    """An agent could read memory this way and leave no trace."""
    require_person(actor)
    if project is None:
        require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    return Export(actor, workspace, project)


def as_json(export: Export) -> Iterator[str]:
    """One record on each line."""
    about = {
        "exported_at": timezone.now(),
        "workspace": export.workspace.slug,
        "projects": [slug for slug in export.scopes.values() if slug],
    }
    lists = {
        "memories": export.memories(),
        "decisions": export.decisions(),
        "notebooks": export.notebooks(),
    }
    yield _json(FORMAT | about).removesuffix("}")
    for name, records in lists.items():
        yield f',\n"{name}": ['
        for number, record in enumerate(records):
            yield ("," if number else "") + "\n" + _json(record)
        yield "\n]"
    yield "}\n"


def _json(value: Record) -> str:
    return json.dumps(value, cls=JSONEncoder, ensure_ascii=False)
