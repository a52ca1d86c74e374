"""A conversation's buttons."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from agents.access import get_run
from agents.chat import talking
from agents.chat.pages.forms import AnswerForm, ModelForm, ResumeForm
from agents.chat.permissions import answer_permission
from agents.models import Run
from sessions.lookup import get_session
from workspaces.web.forms import chosen
from workspaces.web.request import Request


@require_POST
def resume(request: Request, session: UUID) -> HttpResponse:
    found = get_session(request.actor, session)
    choice = chosen(ResumeForm(request.POST))
    return _done(request, talking.resume(actor=request.actor, session=found, **choice))


@require_POST
def end(request: Request, run: UUID) -> HttpResponse:
    found = get_run(request.actor, run)
    talking.end_chat(actor=request.actor, run=found)
    return _done(request, found)


@require_POST
def model(request: Request, run: UUID) -> HttpResponse:
    found = get_run(request.actor, run)
    talking.change_model(actor=request.actor, run=found, **chosen(ModelForm(request.POST)))
    return _done(request, found)


@require_POST
def answer(request: Request, run: UUID, permission: UUID) -> HttpResponse:
    found = get_run(request.actor, run)
    choice = chosen(AnswerForm(request.POST))
    answer_permission(actor=request.actor, run=found, permission_id=permission, **choice)
    return _done(request, found)


def _done(request: Request, run: Run) -> HttpResponse:
    return HttpResponse(status=204) if request.htmx else redirect("chat", run.session_id)
