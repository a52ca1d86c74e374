"""The graph's page, and the data that its script draws."""

from typing import get_args

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from memory.notes.access import get_note, readable_notes
from memory.notes.graph.gathering import graph_of
from memory.notes.graph.network import Kind
from memory.notes.views.entering import members_workspace
from workspaces.web.request import Request


@require_safe
def graph_page(request: Request, workspace: str) -> HttpResponse:
    found, around = members_workspace(request, workspace), request.GET.get("around")
    context = {
        "workspace": found,
        "around": get_note(request.actor, found, around) if around else None,
        "has_notes": readable_notes(request.actor, found).exists(),
        "kinds": get_args(Kind),
        "note_prefix": reverse("note", args=[found.slug, "-"]).removesuffix("-"),
    }
    return render(request, "notes/graph.html", context)


@gzip_page
@require_safe
def graph_data(request: Request, workspace: str) -> HttpResponse:
    """A node is [kind, name, detail, address], and a link is the places of two in that list."""
    network = graph_of(request.actor, members_workspace(request, workspace))
    return JsonResponse(
        {"nodes": network.nodes, "links": network.links},
        json_dumps_params={"separators": (",", ":")},
    )
