"""What every page of the notes starts from."""

from typing import Any

from django.urls import reverse

from memory.models import Note
from memory.notes import access, paths
from workspaces.access import get_workspace
from workspaces.models import Workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.request import Request


def members_workspace(request: Request, slug: str) -> Workspace:
    return get_workspace(request.actor, slug, needs=WorkspaceRole.MEMBER)


def members_note(request: Request, slug: str, path: str) -> Note:
    return access.get_note(request.actor, members_workspace(request, slug), path)


def note_context(request: Request, note: Note) -> dict[str, Any]:
    return {
        "workspace": note.workspace,
        "note": note,
        "current": note.path,
        "trail": trail_to(note.path),
        "can_change": access.can_change(request.actor, note),
    }


def trail_to(path: str) -> list[tuple[str, str]]:
    """The folders above it, each with its name."""
    return [(folder, paths.name_of(folder)) for folder in paths.folders_above(path)]


def folder_address(workspace: Workspace, folder: str) -> str:
    if not folder:
        return reverse("notes", args=[workspace.slug])
    return reverse("note-folder", args=[workspace.slug, folder])
