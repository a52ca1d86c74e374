"""The memory policy, with what each one would promote."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from memory.notes.review.policy import qualifying_changes
from memory.review.policy import qualifying
from memory.review.promoting import promote_now
from workspaces.actions.workspaces import update_workspace
from workspaces.console.audiences import actor_of
from workspaces.console.cells import tag
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.forms.memory import policy_field
from workspaces.models import MemoryPolicy, Workspace
from workspaces.text.counts import counted

SAMPLE = 10


class PolicyForm(RowForm):
    memory_policy = policy_field()
    memory_policy.required = True

    class Meta:
        fields = ["memory_policy"]


@admin.register(Workspace, site=console)
class MemoryPolicies(WorkspaceRows):
    menu_item = MenuItem(
        Section.HISTORY,
        4,
        "Memory policy",
        "Choose what is kept without a review, and see what each policy would promote.",
    )
    workspace_path = "pk"
    change_form = PolicyForm
    change_form_template = "admin/memory_policy.html"
    list_display = ["name", "memory_policy", "memory"]

    def routes(self) -> list[tuple[str, str, Any]]:
        promote = ("<str:object_id>/promote/", "promote", require_POST(self.promote))
        return [*super().routes(), promote]

    def memory(self, workspace: Workspace) -> str:
        return "On" if workspace.memory_on else tag("Off", "warning")

    def form_context(self, request: HttpRequest, row: Workspace) -> dict[str, Any]:
        previews = [_preview(row, policy) for policy in MemoryPolicy]
        return {"title": f"Memory policy of {row}", "previews": previews}

    def store(self, request: HttpRequest, row: Workspace, values: Values) -> HttpResponse:
        update_workspace(actor=actor_of(request), workspace=row, **values)
        messages.success(request, "Saved.")
        return redirect(self.address("change", row.pk))

    def promote(self, request: HttpRequest, object_id: str) -> HttpResponse:
        workspace = self.find(request, object_id)
        promoted = promote_now(actor=actor_of(request), workspace=workspace)
        messages.success(request, f"Kept {counted(promoted.kept, 'candidate')}.")
        if promoted.without_room:
            left = counted(promoted.without_room, "candidate")
            messages.warning(request, f"Memory is full, so there was no room for {left}.")
        if promoted.unfit_changes:
            left = counted(promoted.unfit_changes, "change")
            messages.warning(request, f"A person must review {left} to notes.")
        return redirect(self.address("change", workspace.pk))


def _preview(workspace: Workspace, policy: str) -> dict[str, Any]:
    memories = qualifying(workspace, policy=policy)
    changes = len(qualifying_changes(workspace, policy=policy))
    count = len(memories) + changes
    return {"policy": policy, "count": count, "changes": changes, "sample": memories[:SAMPLE]}
