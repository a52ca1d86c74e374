"""A session's page: its runs with their steps, then its transcript."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from agents.diagnostics import diagnostics_of
from agents.models import Message, Step
from agents.retention.cleanup import purge_date
from memory.models import Memory, Origin, Source
from sessions import reading
from sessions.costs import add_usage
from sessions.lookup import get_session
from workspaces.web.request import Request

RUNS_SHOWN = 50
STEPS_SHOWN = 20
LEARNED_SHOWN = 50


@login_not_required
@require_safe
def session_page(request: Request, session: UUID) -> HttpResponse:
    found = get_session(request.actor, session)
    latest_runs = (
        found.runs.for_display()
        .order_by("-started_at")
        .prefetch_related(
            Prefetch("steps", Step.objects.order_by("-number")[:STEPS_SHOWN], "latest_steps"),
            Prefetch("sent", Message.objects.select_related("sender")),
        )
    )
    runs = list(latest_runs[:RUNS_SHOWN])[::-1]
    add_usage(request.actor, runs, by="run_id")
    add_usage(request.actor, [found], by="session_id")
    learned = Source.objects.filter(session=found).exclude(origin=Origin.CHAT).values("memory")
    seats = found.participants.select_related("user").order_by("pk")
    with_results = request.GET.get("results") != "hidden"
    context = {
        "project": found.project,
        "session": found,
        "runs": runs,
        "is_under_way": any(run.is_under_way for run in runs),
        "has_a_chat": any(run.is_managed_chat for run in runs),
        "held": next((run for run in runs[::-1] if run.needs_you), None),
        "earlier_runs": found.runs.count() - len(runs),
        "with_results": with_results,
        "page": reading.transcript_page(
            request.actor, found, request.GET, with_results=with_results
        ),
        "last_page": reading.last_page(found),
        "diagnostics": diagnostics_of(found) if found.usage else None,
        "learned": Memory.objects.visible_to(request.actor).filter(pk__in=learned)[:LEARNED_SHOWN],
        "can_change": request.actor.can_write(found.project),
        "participants": [seat.user for seat in seats],
        "people": found.project.people() if request.actor.can_write(found.project) else [],
        "purged_at": purge_date(found),
        "gaps": reading.gap_counts(found),
    }
    return render(request, "agents/session.html", context)
