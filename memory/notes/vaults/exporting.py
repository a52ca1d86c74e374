"""The reader's tree as a zip, made as it is sent."""

import stat
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from memory.export import document
from memory.models import Note
from memory.notes import paths
from memory.notes.tree import Tree
from workspaces.access import require_person, require_workspace_role
from workspaces.actor import Actor
from workspaces.models import Workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.streaming import download


class _Outlet(BytesIO):
    """Cannot seek, so `zipfile` never goes back to what has been sent."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def export_notes(*, actor: Actor, workspace: Workspace) -> Iterator[bytes]:
    require_person(actor)
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    return _zipped(_files(actor, workspace))


def download_notes(
    request: HttpRequest, *, actor: Actor, workspace: Workspace
) -> StreamingHttpResponse:
    pieces = export_notes(actor=actor, workspace=workspace)
    name = f"notes-{workspace.slug}.zip"
    return download(request, pieces, name=name, content_type="application/zip")


def _files(actor: Actor, workspace: Workspace) -> Iterator[tuple[ZipInfo, str]]:
    now = timezone.now()
    for folder in Tree(actor, workspace).folders:
        yield _entry(f"{folder}/", now, mode=stat.S_IFDIR | 0o755), ""

    # Even an empty notebook has a file. By it, an import knows that a folder is a project's.
    written = Note.objects.filter(workspace=workspace, is_notebook=True).values("project")
    for project in workspace.projects.visible_to(actor).exclude(pk__in=written):
        yield _entry(f"{paths.notebook_path(project)}.md", now), ""

    notes = workspace.notes.visible_to(actor).order_by("key")
    rows, last = notes.values_list("key", "path", "updated_at", "text"), ""
    while batch := list(rows.filter(key__gt=last)[: document.ROWS_AT_ONCE]):
        for _, path, updated_at, text in batch:
            yield _entry(f"{path}.md", updated_at), text
        last = batch[-1][0]


def _entry(name: str, changed_at: datetime, *, mode: int = stat.S_IFREG | 0o644) -> ZipInfo:
    entry = ZipInfo(name, changed_at.timetuple()[:6])
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, mode << 16
    return entry


def _zipped(files: Iterator[tuple[ZipInfo, str]]) -> Iterator[bytes]:
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:
        for entry, text in files:
            archive.writestr(entry, text)
            yield outlet.drain()
    yield outlet.drain()
