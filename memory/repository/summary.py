"""What the page and the API say about a project's repository."""

from dataclasses import dataclass

from memory.access import require_member_or_writer
from memory.models import Memory, Repository, Source, Status
from sessions.models import Harness
from workspaces.actor import Actor
from workspaces.models import Project

_BULKY = ("paths", "former_paths", "commands", "former_commands", "captured", "raised")


@dataclass(kw_only=True)
class File:
    path: str
    read_by: list[str]
    kept: int = 0
    waiting: int = 0
    set_aside: int = 0


def repository_of(actor: Actor, project: Project) -> Repository:
    """An unsaved one, for a project that was never read."""
    require_member_or_writer(actor, project)
    stored = Repository.objects.filter(project=project).select_related("sent_by").defer(*_BULKY)
    return stored.first() or Repository(project=project)


def files_of(actor: Actor, repository: Repository) -> list[File]:
    """The files that still make statements which this actor may see."""
    visible = Memory.objects.visible_to(actor).filter(project=repository.project_id)
    sources = Source.objects.filter(memory__in=visible, is_gone=False).exclude(path="")
    files: dict[str, File] = {}
    read_by = repository.read_by
    for source in sources.select_related("memory").order_by("path"):
        harnesses = [each.label for each in Harness if source.path in read_by.get(each, [])]
        file = files.setdefault(source.path, File(path=source.path, read_by=harnesses))
        if source.memory.state == Status.KEPT:
            file.kept += 1
        elif source.memory.state == Status.CANDIDATE:
            file.waiting += 1
        else:
            file.set_aside += 1
    return list(files.values())
