from typing import Any

from django import template

from memory import access
from memory.models import Memory
from memory.notes.review.queue import changes_to_review
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.web.request import Request

register = template.Library()


@register.simple_tag
def review_count(actor: Actor, workspace: Workspace, project: Project | None = None) -> int:
    changes = changes_to_review(actor, workspace, project or None)
    return access.review_list(actor, workspace, project or None).count() + changes.count()


@register.filter
def can_undo(actor: Actor, memory: Memory) -> bool:
    before, user = memory.before_verdict, actor.user
    if not (before and user and before["by"] in (None, user.pk)):
        return False
    return actor.is_member(memory.workspace_id) or bool(memory.for_notebook and memory.kept_by)


@register.inclusion_tag("memory/undo_notice.html", takes_context=True)
def undo_notice(context: template.Context) -> dict[str, Any]:
    """Shown once, on the page that follows a verdict."""
    request: Request = context["request"]
    done = request.session.pop("verdict", None)
    is_of_one = done and len(done["ids"]) == 1
    visible = Memory.objects.visible_to(request.actor)
    memory = visible.filter(pk=done["ids"][0]).first() if is_of_one else None
    return {"done": done, "memory": memory, "next": request.get_full_path()}
