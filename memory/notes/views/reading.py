"""A note's page, with all that stands beside its text."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.models import Note, Reference
from memory.notes import paths
from memory.notes.learned import Line, lines_of
from memory.notes.rendering import rendered
from memory.notes.resolving import Tasks, backlinks_of
from memory.notes.storing import document_of
from memory.notes.views.entering import members_note, note_context
from sessions.models import Task
from workspaces.actor import Actor
from workspaces.paging import page_of
from workspaces.web.request import Request

BACKLINKS_PER_PAGE = 20
MOST_TAGS = 50
MOST_HEADINGS = 200


@require_safe
def read(request: Request, workspace: str, path: str) -> HttpResponse:
    actor, note = request.actor, members_note(request, workspace, path)
    document, sources = document_of(note), backlinks_of(actor, note)
    page = page_of(sources, request.GET, size=BACKLINKS_PER_PAGE)
    # With the kind in the query, SQLite would read every note's tags.
    references = Reference.objects.filter(note=note.pk).values_list("kind", "name")
    html, outline = rendered(actor, note)
    context = {
        "html": html,
        "document": document,
        "others": document.others.items(),  # in a template, a property named items would win
        "tags": sorted(name for kind, name in references if kind == Reference.Kind.TAG)[:MOST_TAGS],
        "outline": outline[:MOST_HEADINGS],
        "page": page,
        "backlinks": [(each, paths.name_of(each), paths.parent_of(each)) for each in page.rows],
        "backlink_count": len(sources),
        "learned": _lines_with_tasks(actor, note),
        "waiting": note.changes.visible_to(actor).waiting().count() if note.version else 0,
    }
    return render(request, "notes/note.html", note_context(request, note) | context)


def _lines_with_tasks(actor: Actor, note: Note) -> list[tuple[Line, Task | None]]:
    if not (lines := lines_of(actor, note)):
        return []
    projects = note.workspace.projects.visible_to(actor)
    tasks = Tasks(actor, projects, keys={line.task_key for line in lines})
    return [(line, tasks.resolve(line.task_key, project_id=note.project_id)) for line in lines]
