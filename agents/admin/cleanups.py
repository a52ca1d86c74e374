"""Preview cleanup, and its confirmation."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from agents.admin.listing import administered, summarise
from agents.retention.cleanup import confirm_cleanup, preview_cleanup
from sessions.models import Cleanup
from workspaces.access import one
from workspaces.console.audiences import own_workspaces
from workspaces.console.site import console
from workspaces.text.counts import counted
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@console.page("agent_sessions/retentionpolicy/preview/<str:workspace>/", name="preview-cleanup")
@require_POST
def preview(request: Request, workspace: str) -> HttpResponse:
    found = one(own_workspaces(request), slug=workspace)
    return redirect("admin:cleanup", preview_cleanup(actor=request.actor, workspace=found).pk)


@console.page("agent_sessions/retentionpolicy/cleanup/<uuid:cleanup>/", name="cleanup")
def cleanup(request: Request, cleanup: UUID) -> HttpResponse:
    found = one(Cleanup.objects.filter(workspace__in=own_workspaces(request)), pk=cleanup)
    form = forms.Form(posted(request))
    if form.is_valid():
        with refusals_on(form):
            done = confirm_cleanup(actor=request.actor, cleanup=found)
            archived = f"Archived {counted(len(done.archived), 'session')}."
            purged = f"Deleted {counted(len(done.purged), 'session')} forever."
            messages.success(request, f"{purged} {archived}" if done.purged else archived)
            return redirect("admin:agent_sessions_retentionpolicy_changelist")
    sessions = administered(request.actor).filter(on_hold=False)
    return console.render(
        request,
        "admin/cleanup.html",
        title=f"Cleanup of {found.workspace}",
        form=form,
        to_purge=summarise(sessions.exclude(archived_at=None), found.to_purge),
        to_archive=summarise(sessions.filter(archived_at=None), found.to_archive),
    )
