"""All that waits for one person, on one page. A long list shows its first few."""

from typing import Any

from django.db.models import Count, F, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from agents.alerts import alert_rows
from agents.models import Run
from agents.overview.waiting import Waiting
from agents.work.panel import pull_request_panels
from memory.authors import add_credits
from memory.decisions.access import for_display
from sessions.costs import add_usage
from workspaces.access import get_workspace
from workspaces.paging import page_of
from workspaces.web.request import Request

SHOWN = 5
RUNS_PER_PAGE = 10
MOST_WITHOUT_A_LIST = 50  # questions and plans have no page that lists the rest


@require_safe
def needs_you(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    waiting = Waiting(request.actor, found)
    context = {"workspace": found, "all_waiting": waiting}
    context |= _runs(waiting, request.GET) | _work(waiting) | _knowledge(waiting)
    alerts = list(waiting.alerts().select_related("project")[:SHOWN])
    context["alerts"] = alert_rows(request.actor, found, alerts)
    return render(request, "overview/needs_you.html", context)


def _runs(waiting: Waiting, query: QueryDict) -> dict[str, Any]:
    # Found apart, or PostgreSQL would make the list's joins for every run that was ever stopped.
    ids = list(waiting.held().values_list("pk", flat=True))
    runs = Run.objects.filter(pk__in=ids).for_display().annotate(steers=F("job__steers"))
    asking = Q(held_at__isnull=False, ended_at=None, stop_requested_at=None)
    questions = page_of(runs.filter(asking), QueryDict(), size=MOST_WITHOUT_A_LIST)
    stopped = page_of(runs.exclude(asking), query, size=RUNS_PER_PAGE)
    add_usage(waiting.actor, [*questions.rows, *stopped.rows], by="run_id")
    permissions = waiting.permissions().select_related("run__project", "run__agent")
    return {
        "questions": questions,
        "permissions": permissions[:MOST_WITHOUT_A_LIST],
        "stopped": stopped,
    }


def _work(waiting: Waiting) -> dict[str, Any]:
    pulls = list(
        waiting.ready().select_related("project__workspace", "task").order_by("pk")[:SHOWN]
    )
    panels = pull_request_panels(pulls, viewer=waiting.actor)
    undecided = Count("proposed_tasks", filter=Q(proposed_tasks__settled_at=None))
    plans = waiting.plans().select_related("project", "agent").annotate(undecided=undecided)
    return {
        "pulls": [(pull, panels[pull.pk]) for pull in pulls],
        "plans": plans.order_by("started_at")[:MOST_WITHOUT_A_LIST],
    }


def _knowledge(waiting: Waiting) -> dict[str, Any]:
    decisions = for_display(waiting.actor, waiting.decisions()).order_by("created_at", "id")
    oldest = waiting.candidates().select_related("project", "audience").order_by("created_at", "id")
    candidates = list(oldest[:SHOWN])
    add_credits(waiting.actor, candidates)
    changes = waiting.note_changes().select_related("agent", "note").defer("text", "note__text")
    return {
        "decisions": page_of(decisions, QueryDict(), size=SHOWN),
        "candidates": candidates,
        "note_changes": changes[:SHOWN],
    }
