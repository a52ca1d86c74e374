"""What the verdict buttons do, for one memory or a selection, and Undo."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from memory import access
from memory.forms import SelectionForm, VerdictForm
from memory.models import Memory
from memory.review import undoing, verdicts
from workspaces.access import get_workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import chosen
from workspaces.web.request import Request, back


@require_POST
def review(request: Request, memory: UUID) -> HttpResponse:
    found = access.get_memory(request.actor, memory)
    body = chosen(VerdictForm(request.POST))
    if body["replaces"]:
        (body["replaces"],) = access.get_memories(
            request.actor, found.workspace, [body["replaces"]]
        )
    verdicts.review(actor=request.actor, memory=found, **body)
    offer_undo(request, [found], more=" What it replaces is stale now." if body["replaces"] else "")
    return back(request, default=found.get_absolute_url())


@require_POST
def review_many(request: Request, workspace: str) -> HttpResponse:
    if memories := _selected(request, workspace):
        verdict = chosen(VerdictForm(request.POST))["verdict"]
        verdicts.review_many(actor=request.actor, memories=memories, verdict=verdict)
        offer_undo(request, memories)
    return back(request, default=reverse("workspace-review", args=[workspace]))


@require_POST
def undo(request: Request, memory: UUID) -> HttpResponse:
    found = access.get_memory(request.actor, memory)
    undoing.undo(actor=request.actor, memories=[found])
    messages.success(request, "Undone.")
    return back(request, default=found.get_absolute_url())


@require_POST
def undo_many(request: Request, workspace: str) -> HttpResponse:
    if memories := _selected(request, workspace):
        undoing.undo(actor=request.actor, memories=memories)
        messages.success(request, "Undone.")
    return back(request, default=reverse("workspace-review", args=[workspace]))


def offer_undo(request: Request, memories: Sequence[Memory], *, more: str = "") -> None:
    """The session holds ids only, so that forgetting leaves no words in it."""
    first, count = memories[0], len(memories)
    what = f": {count} memories" if count > 1 else ""
    request.session["verdict"] = {
        "text": f"{first.get_status_display()}{what}.{more}",
        "url": reverse("undo-verdicts", args=[first.workspace.slug]),
        "ids": [str(memory.pk) for memory in memories],
    }


def _selected(request: Request, workspace: str) -> list[Memory]:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    if "ids" not in request.POST:
        messages.warning(request, "Select some memories first.")
        return []
    return access.get_memories(request.actor, found, chosen(SelectionForm(request.POST))["ids"])
