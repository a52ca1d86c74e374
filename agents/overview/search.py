"""The page behind the top bar's search box."""

from collections.abc import Callable
from typing import NamedTuple

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from agents.overview import finders
from workspaces.access import get_workspace
from workspaces.paging import page_of
from workspaces.web.request import Request

BEST_OF_EACH = 5
HITS_PER_PAGE = 20


class Section(NamedTuple):
    name: str
    title: str
    find: Callable[[finders.Asked], finders.Found]
    for_members: bool = False


SECTIONS = [
    Section("tasks", "Tasks", finders.find_tasks),
    Section("memory", "Memory", finders.find_memories),
    Section("notes", "Notes", finders.find_notes, for_members=True),
    Section("sessions", "Sessions", finders.find_sessions),
]


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=settings.LIMITS.query_chars)
    only = forms.ChoiceField(required=False, choices=[each[:2] for each in SECTIONS])


@login_not_required
@require_safe
def search(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    is_member = request.actor.is_member(found.pk)
    sections = [each for each in SECTIONS if is_member or not each.for_members]
    form = SearchForm(request.GET)
    context = {"workspace": found, "form": form, "sections": sections}
    if form.is_valid() and form.cleaned_data["q"]:
        asked, only = finders.Asked(request.actor, found, form.cleaned_data["q"]), form["only"].data
        query, size = (request.GET, HITS_PER_PAGE) if only else (QueryDict(), BEST_OF_EACH)
        searched = [(each, each.find(asked)) for each in sections if not only or only == each.name]
        pages = [(each, page_of(hits, query, size=size)) for each, hits in searched]
        context["results"] = [(each, page) for each, page in pages if page.rows]
        context["still_indexing"] = any(hits.still_indexing for _, hits in searched)
    return render(request, "overview/search.html", context, status=400 if form.errors else 200)
