"""A run's page, with Stop, Message and the verdict on its plan."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.access import get_run, messages_of, require_messenger
from agents.actions.lifecycle import stop_run
from agents.forms import MessageForm
from agents.managed.questions import message_run
from agents.models import AgentRequest, Run
from agents.models.runs import KINDS_WITHOUT_A_MODEL
from agents.work.forms import PlanForm
from agents.work.plans import proposals_of, settle_plan
from agents.work.prompts import prompt_of
from memory.briefings.text import notes_given
from memory.models import Memory
from sessions.costs import add_usage
from workspaces.access import require_project_writer
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request, back


@login_not_required
@require_safe
def run_page(request: Request, run: UUID) -> HttpResponse:
    return _page(request, get_run(request.actor, run))


@require_POST
def stop(request: Request, run: UUID) -> HttpResponse:
    stopped = stop_run(actor=request.actor, run=get_run(request.actor, run))
    return (
        HttpResponse(status=204)
        if request.htmx
        else back(request, default=stopped.get_absolute_url())
    )


@require_POST
def message(request: Request, run: UUID) -> HttpResponse:
    found = get_run(request.actor, run)
    require_messenger(request.actor, found)
    form, sent = MessageForm(request.POST), None
    if form.is_valid():
        with refusals_on(form):
            sent = message_run(actor=request.actor, run=found, **form.cleaned_data)
    if request.htmx:
        context = {"run": found, "sent": sent, "refused": None if sent else form}
        return render(request, "agents/message_form.html", context)
    return redirect(found) if sent else _page(request, found, refused=form)


@require_POST
def plan(request: Request, run: UUID) -> HttpResponse:
    found = get_run(request.actor, run)
    require_project_writer(request.actor, found.project)
    form = PlanForm(posted(request), run=found)
    if form.is_valid():
        choice = form.cleaned_data
        accept = choice.pop("verdict") == "accept"
        with refusals_on(form):
            settle_plan(actor=request.actor, run=found, accept=accept, **choice)
            return redirect(found)
    return _page(request, found, plan_form=form)


def _page(
    request: Request,
    run: Run,
    *,
    refused: MessageForm | None = None,
    plan_form: PlanForm | None = None,
) -> HttpResponse:
    add_usage(request.actor, [run], by="run_id")
    context = {
        "project": run.project,
        "run": run,
        "steps": run.steps.reverse(),
        "run_messages": messages_of(run),
        "refused": refused,
        "prompt": prompt_of(request.actor, run),
        "notes": notes_given(request.actor, run.briefing),
        "too_large": run.briefing.too_large.visible_to(request.actor),
        "learned": Memory.objects.visible_to(request.actor).filter(sources__run_id=run.pk),
        "can_change": request.actor.can_write(run.project),
    }
    if run.is_managed:
        context |= _of_managed(request, run, plan_form=plan_form)
    return render(request, "agents/run.html", context)


def _of_managed(request: Request, run: Run, *, plan_form: PlanForm | None) -> dict[str, Any]:
    visible = Run.objects.visible_to(request.actor)
    requests = AgentRequest.objects.filter(run__in=visible).select_related("run__agent")
    proposals = list(proposals_of(run))
    undecided = sum(proposal.settled_at is None for proposal in proposals)
    served = requests.filter(run=run).first()
    return {
        "has_a_model": run.kind not in KINDS_WITHOUT_A_MODEL,
        "checks": run.checks.all(),
        "requests": requests.filter(asker=run),
        "questions": run.questions.filter(passed_on_at__isnull=False),
        "served": served,
        "asker": served and visible.filter(requests=served).select_related("agent").first(),
        "proposals": proposals,
        "undecided": undecided,
        "plan_form": plan_form or (PlanForm(run=run) if undecided else None),
    }
