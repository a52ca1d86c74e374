"""Moves notes, and rewrites the links that would otherwise lose them."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from memory.models import Note, Reference
from memory.notes import belonging, paths
from memory.notes.actions.drafts import Credit, Draft, draft
from memory.notes.resolving import NAMES_AT_ONCE, Directory
from memory.notes.storing import spelled_alike, store
from memory.notes.wikilinks import retargeted
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.models import Workspace


def moved(actor: Actor, note: Note, *, to: str) -> Draft:
    """What its old folder said of it goes into its properties, so that no move publishes it."""
    if note.is_notebook:
        raise Conflict("A notebook stays in its project's folder.", code="is_notebook")
    workspace = note.workspace
    text = belonging.with_ties(note.text, had=note, place=belonging.of_path(workspace, to))
    return draft(actor, workspace, note, path=spelled_alike(workspace, to), text=text)


def carry_out(
    actor: Actor, workspace: Workspace, moves: Sequence[Draft], *, credit: Credit | None = None
) -> None:
    """Links are rewritten in every note, also in those that the actor cannot see or change."""
    new_paths = {move.note.path: move.path for move in moves}
    seen = workspace.notes.visible_to(actor if not actor.is_agent else Actor(actor.user))
    everywhere = set(seen.values_list("path", flat=True))
    names = {paths.name_of(paths.key_of(path)) for pair in new_paths.items() for path in pair}
    links = Reference.objects.filter(kind=Reference.Kind.LINK, note__workspace=workspace)
    if len(names) <= NAMES_AT_ONCE:
        links = links.filter(Q(name__in=names) | Q(note__in=[move.note for move in moves]))

    before = Directory(everywhere)
    after = Directory(new_paths.get(path, path) for path in everywhere)
    rewrites: dict[UUID, dict[str, str]] = defaultdict(dict)
    for pk, source, target in links.values_list("note", "note__path", "target"):
        if meant := before.resolve(target, source=source):
            spelled_it_out = "/" in target and meant in new_paths
            meant, source = new_paths.get(meant, meant), new_paths.get(source, source)
            if spelled_it_out or after.resolve(target, source=source) != meant:
                rewrites[pk][target] = meant if "/" in target else after.shortest_link(meant)

    for move in moves:
        text = retargeted(move.text, rewrites.pop(move.note.pk, {}).get)
        Draft(note=move.note, path=move.path, text=text, place=move.place).save(
            actor, action="moved", credit=credit
        )
    for pk, new_targets in rewrites.items():
        note = Note.objects.get(pk=pk)
        note.text = retargeted(note.text, new_targets.get)
        store(note, editor=actor.user)
