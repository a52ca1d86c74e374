"""Writing, changing and deleting a workflow's file."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agents.models import Workflow
from agents.workflows.access import get_workflow, require_editor
from agents.workflows.examples import examples
from agents.workflows.files.decoding import decoded
from agents.workflows.files.errors import BadFile
from agents.workflows.pages.forms import FileForm
from agents.workflows.storing import delete_workflow, save_workflow
from workspaces.access import get_project
from workspaces.errors import Conflict, Invalid
from workspaces.models import Project
from workspaces.web.forms import posted
from workspaces.web.request import Request

SKELETON = "name: \nnodes:\n  - id: first\n    run: \n"


def new(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    example = examples().get(request.GET.get("example", ""))
    return _editor(request, found, None, initial={"text": example.text if example else SKELETON})


def edit(request: Request, workspace: str, project: str, name: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    workflow = get_workflow(request.actor, found, name)
    initial = {"text": workflow.text, "version": workflow.version}
    return _editor(request, found, workflow, initial=initial)


@require_POST
def delete(request: Request, workspace: str, project: str, name: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    delete_workflow(actor=request.actor, workflow=get_workflow(request.actor, found, name))
    messages.success(request, f"The workflow {name} is deleted.")
    return redirect("workflows", workspace, project)


def _editor(
    request: Request, project: Project, workflow: Workflow | None, *, initial: dict[str, Any]
) -> HttpResponse:
    require_editor(request.actor, project)
    form = FileForm(
        posted(request), request.FILES if request.method == "POST" else None, initial=initial
    )
    context = {
        "project": project,
        "workflow": workflow,
        "form": form,
        "examples": examples(),
        "agents": project.workspace.agents.startable(),
    }
    if form.is_valid():
        content, version = form.content(), form.cleaned_data["version"]
        try:
            saved = save_workflow(
                actor=request.actor,
                project=project,
                content=content,
                replacing=workflow,
                version=version,
            )
        except (Invalid, Conflict) as refusal:
            context |= _refused(form, refusal, content=content, workflow=workflow)
        else:
            return redirect(saved)
    return render(request, "workflows/edit.html", context)


def _refused(
    form: FileForm, refusal: Invalid | Conflict, *, content: str | bytes, workflow: Workflow | None
) -> dict[str, Any]:
    """An upload that can be read moves into the editor, to be mended there."""
    form.add_error("text", refusal.message)
    form.data = typed = dict(form.data.items())
    shown: dict[str, Any] = {}
    with suppress(BadFile):
        typed["text"] = text = content if isinstance(content, str) else decoded(content)
        if isinstance(refusal, BadFile):
            line = "".join(text.split("\n")[refusal.line - 1 : refusal.line]).rstrip()
            shown = {"bad_line": refusal.line, "bad_text": "" if refusal.code == "secret" else line}
    if workflow and refusal.code == "old_version":
        typed["version"], shown["newer"] = workflow.version, workflow
    return shown
