"""A conversation's page, and what is typed into it."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from agents.access import can_message, require_starter
from agents.chat.pages.forms import asks_for_status
from agents.chat.pages.timeline import open_requests, timeline_of
from agents.chat.queueing import seed_of
from agents.chat.talking import say
from agents.diagnostics import context_use, diagnostics_of
from agents.forms import MessageForm
from agents.models import Run
from sessions.costs import add_usage
from sessions.lookup import get_session
from sessions.models import Session
from workspaces.actor import Actor
from workspaces.paging import LARGEST_NUMBER, number_in
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@login_not_required
def chat(request: Request, session: UUID) -> HttpResponse:
    found = get_session(request.actor, session)
    if request.method != "POST":
        return _page(request, found)
    require_starter(request.actor, found.project)
    form = MessageForm(posted(request))
    answer: dict[str, Any] = {"form": form}
    if form.is_valid() and asks_for_status(form.cleaned_data["text"]):
        is_member = request.actor.is_member(found.project.workspace_id)
        answer = {"shows_status": True, "diagnostics": is_member and diagnostics_of(found)}
    elif form.is_valid():
        with refusals_on(form):
            say(actor=request.actor, session=found, **form.cleaned_data)
            if not request.htmx:
                return redirect("chat", found.pk)
    if not request.htmx:
        return _page(request, get_session(request.actor, session), **answer)
    response = render(request, "chat/answer.html", answer)
    return response if form.errors else trigger_client_event(response, "chat:taken")


def _page(request: Request, session: Session, **answer: Any) -> HttpResponse:
    actor, project = request.actor, session.project
    request.session.pop("verdict", None)  # a card has its own Undo, so no later page offers one
    before = number_in(request.GET, "before", default=LARGEST_NUMBER, least=2)
    add_usage(actor, [session], by="session_id")
    runs = session.runs.for_display()
    run = runs.chats().select_related("job", "briefing").first()
    seats = session.participants.select_related("user").order_by("pk")
    context = {
        "project": project,
        "workspace": project.workspace,
        "session": session,
        "run": run,
        "other": runs.under_way().exclude(pk__in=runs.chats().values("pk")).first(),
        "timeline": timeline_of(actor, session, before=before),
        "participants": [seat.user for seat in seats],
        "invitees": project.people().exclude(pk__in=session.participants.values("user")),
        "context_use": session.usage and context_use(session.diagnostics),
    }
    return render(request, "chat/conversation.html", context | _of_run(actor, run) | answer)


def _of_run(actor: Actor, run: Run | None) -> dict[str, Any]:
    if run is None:
        return {}
    requests = open_requests(actor, run)
    is_member, may_speak = actor.is_member(run.project.workspace_id), can_message(actor, run)
    offered = run.job.offered_models if is_member and may_speak else []
    mail = run.carried.filter(delivered_at=None, is_correction=False)
    return {
        "seed": seed_of(actor, run),
        "requests": requests,
        "may_speak": may_speak,
        "models": offered if len(offered) > 1 and not run.session.is_archived else [],
        "is_idle": run.takes_messages and run.waiting and not (requests or mail.exists()),
    }
