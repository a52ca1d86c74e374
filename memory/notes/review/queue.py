"""The part of the review queue that holds changes to notes."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q

from memory.models.notes import NoteChangeQuerySet
from memory.notes.access import awaiting_review
from memory.notes.review.proposals import proposals_of
from workspaces.actor import Actor
from workspaces.models import Project, Workspace

CHANGES_PER_PAGE = 10


def changes_to_review(
    actor: Actor, workspace: Workspace, project: Project | None
) -> NoteChangeQuerySet:
    """A project lists to any member those of its notes, and those from its runs. The workspace
    lists all that this one can review."""
    if project is None:
        return awaiting_review(actor, workspace)
    waiting = workspace.note_changes.visible_to(actor).waiting()
    return waiting.filter(Q(project=project) | Q(note__project=project) | Q(from_project=project))


def page_of_proposals(actor: Actor, changes: NoteChangeQuerySet, number: str | None) -> Page[Any]:
    """A page that has been emptied gives way to the last one."""
    page: Page[Any] = Paginator(changes.defer("text"), CHANGES_PER_PAGE).get_page(number)
    page.object_list = proposals_of(actor, list(page)) if page.paginator.count else []
    return page
