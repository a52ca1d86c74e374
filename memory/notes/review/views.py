"""What Keep, Edit and keep, and Dismiss do."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from memory.models import NoteChange
from memory.notebook.forms import NotebookForm, VersionForm
from memory.notes import access
from memory.notes.review.proposals import proposals_of
from memory.notes.review.settling import dismiss_change, keep_change, note_of
from sessions.transcripts.diffs import DiffLine, diff_lines
from workspaces.access import get_workspace
from workspaces.errors import Conflict, Invalid, Refusal
from workspaces.web.forms import chosen, posted
from workspaces.web.request import Request, back


@require_POST
def keep(request: Request, workspace: str, change: UUID) -> HttpResponse:
    found = _change(request, workspace, change)
    version = chosen(VersionForm(request.POST))["version"]
    try:
        keep_change(actor=request.actor, change=found, version=version)
    except (Conflict, Invalid) as refusal:
        again = "The note has changed since this page showed it. Look at the change again."
        cause = again if refusal.code == "old_version" else refusal.message
        messages.error(request, f"Not kept. {cause}")
        return _to_queue(request, workspace)
    return _kept(request, found)


@require_POST
def dismiss(request: Request, workspace: str, change: UUID) -> HttpResponse:
    dismiss_change(actor=request.actor, change=_change(request, workspace, change))
    messages.success(request, "Dismissed. The same change is not proposed again.")
    return _to_queue(request, workspace)


def edit(request: Request, workspace: str, change: UUID) -> HttpResponse:
    found = _change(request, workspace, change)
    form = NotebookForm(posted(request))
    since: list[DiffLine] = []
    if form.is_valid():
        try:
            keep_change(actor=request.actor, change=found, **form.cleaned_data)
        except Refusal as refusal:
            if refusal.code == "old_version":
                form, since = _caught_up(request, found, **form.cleaned_data)
            else:
                form.add_error("text", refusal.message)
        else:
            return _kept(request, found)
    [proposal] = proposals_of(request.actor, [found])
    if not form.is_bound:
        if found.status != NoteChange.Status.WAITING or proposal.is_move:
            raise Conflict("This change has no text to edit: it is settled, or it is a move.")
        form = NotebookForm(initial={"text": proposal.prospect.text, "version": proposal.version})
    context = {"workspace": found.workspace, "proposal": proposal, "form": form, "since": since}
    return render(request, "memory/note_change_edit.html", context)


def _change(request: Request, workspace: str, change: UUID) -> NoteChange:
    found = access.get_change(request.actor, get_workspace(request.actor, workspace), change)
    access.require_reviewer(request.actor, found)
    return found


def _caught_up(
    request: Request, change: NoteChange, *, text: str, version: int
) -> tuple[NotebookForm, list[DiffLine]]:
    """What was typed, on the note's present version, and what has changed in the note."""
    note = note_of(change)
    edited = note and access.history_of(request.actor, note).filter(number=version).first()
    form = NotebookForm({"text": text, "version": note.version if note else 0})
    form.add_error(
        "text",
        "Not kept: the note changed while you were editing. Work in what you want of that, "
        "because keeping now replaces it.",
    )
    return form, list(diff_lines(old=edited.text if edited else "", new=note.text if note else ""))


def _kept(request: Request, change: NoteChange) -> HttpResponse:
    if note := note_of(NoteChange.objects.get(pk=change.pk)):
        history = reverse("note-history", args=[change.workspace.slug, note.path])
        if change.kind == NoteChange.Kind.MOVE:
            how = 'move it back. <a href="{history}">Its history</a> says where it was.'
        elif note.version == 1:
            how = "delete the note."
        else:
            how = 'restore the version before it in <a href="{history}">its history</a>.'
        said = 'Kept: <a href="{url}">{note}</a>. To undo that, ' + how
        url = note.get_absolute_url()
        messages.success(request, format_html(said, url=url, note=note, history=history))
    else:  # the reviewer's wording gave it another project
        messages.success(request, "Kept. To undo that, delete the note.")
    return _to_queue(request, change.workspace.slug)


def _to_queue(request: Request, workspace: str) -> HttpResponse:
    return back(request, default=reverse("workspace-review", args=[workspace]))
