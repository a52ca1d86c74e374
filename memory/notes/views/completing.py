"""What the editor offers after `[[`: notes, their headings, tasks and agents."""

import re
from dataclasses import asdict, dataclass

from django.db.models import Case, Q, When
from django.db.models.functions import Length
from django.http import JsonResponse
from django.views.decorators.http import require_POST

from memory.models.notes import NoteQuerySet
from memory.notes import paths
from memory.notes.access import readable_notes
from memory.notes.rendering import headings_of
from memory.notes.resolving import Directory, Tasks, name_in
from memory.notes.views.entering import members_workspace
from memory.notes.views.forms import CompletionForm
from sessions.models import Task
from workspaces.actor import Actor
from workspaces.models import Workspace
from workspaces.web.forms import chosen
from workspaces.web.request import Request

MOST_NOTES, MOST_HEADINGS, MOST_OTHERS = 8, 20, 3
TASKS_LOOKED_AT = 30
_BREAKS_A_LINK = re.compile(r"[\[\]|#^]")  # and an anchor does without


@dataclass(frozen=True)
class Offer:
    link: str  # what goes between the brackets
    label: str
    detail: str


@require_POST  # it carries unsaved text, which belongs in no address
def completions(request: Request, workspace: str) -> JsonResponse:
    found, asked = members_workspace(request, workspace), chosen(CompletionForm(request.POST))
    notes, typed = readable_notes(request.actor, found), asked["typed"]
    target, is_heading, heading = typed.partition("#")
    if is_heading:
        text = _text_of(notes, target, source=asked["source"]) if target else asked["text"]
        offers = _headings(text, target=target, typed=heading)
    else:
        offers = _notes(notes, typed)
    if typed and typed != "#":
        offers += _tasks(request.actor, found, typed) + _agents(found, typed)
    return JsonResponse({"offers": list(map(asdict, offers))})


def _notes(notes: NoteQuerySet, typed: str) -> list[Offer]:
    """Names that start so come first. Before anything is typed, the latest notes do."""
    key = paths.key_of(typed)
    closeness = Case(
        When(name_key__startswith=key, then=0), When(name_key__contains=key, then=1), default=2
    )
    order = (closeness, Length("name_key"), "key") if key else ("-updated_at",)
    matches = notes.filter(*(Q(key__contains=word) for word in key.split()[:10]))
    best = list(matches.order_by(*order).values_list("path", flat=True)[:MOST_NOTES])
    directory = Directory.of(notes, names=set(map(name_in, best)))
    return [
        Offer(directory.shortest_link(path), paths.name_of(path), paths.parent_of(path))
        for path in best
    ]


def _text_of(notes: NoteQuerySet, target: str, *, source: str) -> str:
    path = Directory.of(notes, names=[name_in(target)]).resolve(target, source=source)
    texts = notes.filter(key=paths.key_of(path or "")).values_list("text", flat=True)
    return texts.first() or ""


def _headings(text: str, *, target: str, typed: str) -> list[Offer]:
    titles = dict.fromkeys(heading.text for heading in headings_of(text))
    matches = [title for title in titles if typed.casefold() in title.casefold()]
    return [
        Offer(f"{target}#{_BREAKS_A_LINK.sub('', title)}", title, "Heading")
        for title in matches[:MOST_HEADINGS]
    ]


def _tasks(actor: Actor, workspace: Workspace, typed: str) -> list[Offer]:
    """Only those that a link would reach for this person."""
    projects = workspace.projects.visible_to(actor)
    matches = Q(key__istartswith=typed) | Q(title__icontains=typed)
    rows = Task.objects.filter(matches, project__in=projects).order_by(Length("key"), "-pk")
    best = list(rows.values_list("key", "project")[:TASKS_LOOKED_AT])
    linkable = Tasks(actor, projects, keys={key for key, _ in best})
    tasks = dict.fromkeys(linkable.resolve(key, project_id=project) for key, project in best)
    return [Offer(task.key, task.key, task.title or "Task") for task in tasks if task][:MOST_OTHERS]


def _agents(workspace: Workspace, typed: str) -> list[Offer]:
    agents = workspace.agents.filter(name__icontains=typed.removeprefix("@"))[:MOST_OTHERS]
    return [Offer(f"@{agent.name}", f"@{agent.name}", "Agent") for agent in agents]
