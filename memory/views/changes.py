"""Edit, Pin and Forget. A memory's own page lists runs, so it belongs to `agents`."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from memory import access
from memory.actions import changes
from memory.briefings.budget import pin_warning
from memory.forms import MemoryForm
from memory.models import Memory
from memory.review import verdicts
from memory.views.verdicts import offer_undo
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request, back, if_ours


def edit(request: Request, memory: UUID) -> HttpResponse:
    found = access.get_memory(request.actor, memory)
    access.require_editor(request.actor, found)
    form = MemoryForm(posted(request), workspace=found.workspace, memory=found)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            changes.edit(actor=request.actor, memory=found, **form.cleaned_data)
            if "keep" in request.POST:
                verdicts.review(actor=request.actor, memory=found, verdict="keep")
                offer_undo(request, [found])
            else:
                messages.success(request, "Saved.")
            return back(request, default=found.get_absolute_url())
        found.refresh_from_db()
    context = {
        "workspace": found.workspace,
        "project": found.project,
        "memory": found,
        "form": form,
        "back_to": if_ours(request.GET.get("next", ""), default=found.get_absolute_url()),
    }
    return render(request, "memory/edit.html", context)


@require_POST
def pin(request: Request, memory: UUID, pinned: bool) -> HttpResponse:
    found = access.get_memory(request.actor, memory)
    changes.edit(actor=request.actor, memory=found, pinned=pinned)
    if warning := pin_warning(request.actor, found):
        messages.warning(request, warning)
    return back(request, default=found.get_absolute_url())


@require_POST
def forget(request: Request, memory: UUID) -> HttpResponse:
    found = access.get_memory(request.actor, memory)
    changes.forget(actor=request.actor, memory=found)
    messages.success(request, "Forgotten.")
    return back(request, default=_list_of(found))


def _list_of(memory: Memory) -> str:
    if memory.project:
        return reverse("project-memory", args=[memory.workspace.slug, memory.project.slug])
    return reverse("workspace-memory", args=[memory.workspace.slug])
