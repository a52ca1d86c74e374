"""Erase this text. The text travels in request bodies only, and is stored nowhere."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from agents.retention.erasing import erase_text
from sessions.models.entries import ERASED
from workspaces.console.audiences import own_workspaces
from workspaces.console.menu import MenuItem, Section
from workspaces.console.site import console
from workspaces.models import Workspace
from workspaces.text.counts import counted
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request

MENU_ITEM = MenuItem(
    Section.HISTORY, 3, "Erase this text", "Remove a leaked string from transcripts and notes."
)


class EraseForm(forms.Form):
    workspace = forms.ModelChoiceField(Workspace.objects.none(), empty_label=None)
    text = forms.CharField(
        help_text=f"Exactly as it leaked. Each occurrence becomes {ERASED}.",
        widget=forms.Textarea({"autocomplete": "off", "spellcheck": "false", "rows": 3}),
    )

    def __init__(self, *args: Any, workspaces: QuerySet[Workspace]) -> None:
        super().__init__(*args)
        self.fields["workspace"].queryset = workspaces  # type: ignore[attr-defined]


@console.page("erase/", name="erase", menu_item=MENU_ITEM)
def erase(request: Request) -> HttpResponse:
    form = EraseForm(posted(request), workspaces=own_workspaces(request))
    if form.is_valid():
        with refusals_on(form):
            is_confirmed = "confirmed" in request.POST
            erased = erase_text(actor=request.actor, dry_run=not is_confirmed, **form.cleaned_data)
            if not is_confirmed:
                title = f"Erase this text in {form.cleaned_data['workspace']}?"
                template = "admin/erase_confirmation.html"
                return console.render(request, template, title=title, form=form, erased=erased)
            places = counted(erased.places, "place")
            messages.success(request, f"Erased in {places}, and in any session hidden from you.")
            if erased.still_in_memory:
                left = counted(erased.still_in_memory, "place")
                messages.warning(request, f"Memory, decisions or names still hold it in {left}.")
            return redirect("admin:erase")
    return console.render(
        request, "admin/erase.html", title=MENU_ITEM.title, menu_item=MENU_ITEM, form=form
    )
