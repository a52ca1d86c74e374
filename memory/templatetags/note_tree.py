from typing import Any

from django import template

from memory.notes import paths
from memory.notes.tree import Tree
from memory.notes.views.branches import branch_context

register = template.Library()


@register.inclusion_tag("notes/rows.html", takes_context=True)
def note_tree(context: template.Context) -> dict[str, Any]:
    """A page names its place in `current`, and passes its `tree` if it has read one."""
    request, workspace = context["request"], context["workspace"]
    tree = context.get("tree") or Tree(request.actor, workspace)
    return branch_context(request, workspace, tree, current=context.get("current") or "")


@register.filter
def beside(current: str) -> str:
    """The folder that a page is in, with a last slash: where a new note goes unless told."""
    folder = paths.parent_of(current)
    return f"{folder}/" if folder and folder != paths.AGENTS else ""
