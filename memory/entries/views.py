from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from memory import switches
from memory.actions.remember import Remembered
from memory.entries.actions import get_entry, remember_entry
from memory.entries.forms import EntryMemoryForm, PassageForm
from memory.models import Origin, Status
from memory.notebook.editing import add_to_notebook
from memory.notes.notebook import notebook_of, room_in
from sessions.lookup import get_session
from sessions.models import Entry
from sessions.reading import entry_link
from workspaces.access import require_project_writer
from workspaces.paging import number_in
from workspaces.text.secrets import mask_and_cut
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request, if_ours


def remember(request: Request, session: UUID) -> HttpResponse:
    entry, room = _entry(request, session), settings.LIMITS.memory_chars
    workspace = entry.session.project.workspace
    form = EntryMemoryForm(posted(request), initial={"text": _cut(entry, room)})
    if not request.actor.is_member(workspace.pk):
        del form.fields["scope"]
    if form.is_valid():
        with refusals_on(form):
            added = remember_entry(
                actor=request.actor, entry=entry, keep="keep" in request.POST, **form.cleaned_data
            )
            messages.success(request, _fate(added), extra_tags="floating")
            return redirect(_origin(request, entry))
    context = _context(request, entry, form, room=room)
    context["is_off"] = not switches.captures(workspace, Origin.ENTRY)
    return render(request, "memory/remember_entry.html", context)


def to_notebook(request: Request, session: UUID) -> HttpResponse:
    entry = _entry(request, session)
    project = entry.session.project
    note = notebook_of(project)
    room = room_in(note.text)
    form = PassageForm(posted(request), initial={"text": _cut(entry, room)})
    if form.is_valid():
        with refusals_on(form):
            saved = add_to_notebook(actor=request.actor, project=project, **form.cleaned_data)
            is_new = saved.version != note.version
            fate = "Added to the notebook." if is_new else "The notebook says this already."
            messages.success(request, fate, extra_tags="floating")
            return redirect(_origin(request, entry))
    return render(request, "memory/notebook_add.html", _context(request, entry, form, room=room))


def _entry(request: Request, session: UUID) -> Entry:
    found = get_session(request.actor, session)
    require_project_writer(request.actor, found.project)
    return get_entry(request.actor, found, number_in(request.GET, "seq", default=1, least=1))


def _origin(request: Request, entry: Entry) -> str:
    return if_ours(request.GET.get("next", ""), default=entry_link(entry.session_id, entry.seq))


def _cut(entry: Entry, room: int) -> str:
    return mask_and_cut(entry.text.strip(), limit=room) if room else ""


def _context(request: Request, entry: Entry, form: PassageForm, *, room: int) -> dict[str, Any]:
    return {
        "project": entry.session.project,
        "entry": entry,
        "entry_url": _origin(request, entry),
        "form": form,
        "room": room,
        "is_cut": not form.is_bound and len(entry.text.strip()) > room,
    }


def _fate(added: Remembered) -> str:
    state = added.memory.state if added.is_visible else Status.CANDIDATE
    if state == Status.CANDIDATE:
        return "Noted. It waits for review before any run is told it."
    if state == Status.KEPT:
        return "Kept. The next briefing can hold it."
    return f"This statement is already under Set aside, as {state.label.lower()}."
