"""A memory's page: its sources, its versions, the runs that were told it, and Withdraw."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from agents.memories.trace import pull_requests_by_version, tellings
from agents.memories.withdrawing import is_worth_withdrawing, withdraw
from agents.models import Run
from memory.access import can_write, get_memory, require_reviewer
from memory.authors import add_credits
from memory.forms import WithdrawalForm
from memory.models import Memory
from memory.review.neighbours import add_neighbours
from sessions.costs import add_usage
from workspaces.paging import page_of
from workspaces.text.counts import counted
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@login_not_required
def memory_page(request: Request, memory: UUID) -> HttpResponse:
    found = get_memory(request.actor, memory)
    if request.method == "POST":
        require_reviewer(request.actor, found)
    form = WithdrawalForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            count = len(withdraw(actor=request.actor, memory=found, **form.cleaned_data))
            sent = f"A correction is on its way to {counted(count, 'run')} that you can see."
            messages.success(request, f"Withdrawn. {sent if count else ''}")
            return redirect(found)
    return render(request, "agents/memory.html", _facts(request, found) | {"form": form})


def _facts(request: Request, memory: Memory) -> dict[str, object]:
    actor = request.actor
    add_credits(actor, [memory])
    runs = Run.objects.visible_to(actor)
    page = page_of(runs.told(memory).for_display(), request.GET, size=20)
    add_usage(actor, page.rows, by="run_id")
    versions = memory.versions.select_related("editor")
    if actor.is_member(memory.workspace_id):
        add_neighbours(actor, memory.workspace, [memory])
    else:  # earlier versions may be a candidate's words
        versions = versions.filter(number=memory.version)
    pulls = pull_requests_by_version(memory, runs)
    can_change = can_write(actor, memory.workspace, memory.project)
    can_review = can_change and actor.is_member(memory.workspace_id) and not memory.decision_id
    return {
        "workspace": memory.workspace,
        "project": memory.project,
        "memory": memory,
        "versions": [(version, pulls.get(version.number, [])) for version in versions],
        "page": page,
        "tellings": tellings(memory, page.rows),
        "can_change": can_change,
        "can_review": can_review,
        "can_withdraw": can_review and is_worth_withdrawing(actor, memory),
    }


urlpatterns = [
    path("memories/<uuid:memory>/", memory_page, name="memory"),
]
