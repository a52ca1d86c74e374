"""The world's notes and folders, and the changes that agents have proposed to them.

A workspace's `note`, `folder` and `change` belong to no project, so every member reaches them.
Each other note links to that one and has its tag, so that every list has some to hide.
"""

from memory.models import NoteChange
from memory.notes.moving import create_folder
from memory.notes.writing import write_note
from tests.everywhere.rights import REVIEWERS, Right, mark
from tests.everywhere.routes.notes import OWN_NOTE
from workspaces.models import Project, Workspace


def add_notes(world):
    for workspace in Workspace.objects.order_by("pk"):
        thing, slug = world.named(workspace.slug), workspace.slug
        note = _add_shared_note(world, thing)
        _add_note(world, f"client note of {slug}", slug, "Clients/Globex", Right.CONTROL)
        _add_note(world, f"own note of {slug}", slug, f"Agents/{slug}-agent", Right.PERSON)
        thing.ids["change"] = _add_change(world, f"change in {slug}", slug, note).ids["change"]
    for project in Project.objects.order_by("pk"):
        place, words = str(project), f"{project.workspace.slug} {project.slug}"
        world.named(place).ids["notebook"] = f"Projects/{project.slug}/Notebook"
        note = _add_note(world, f"note of {words}", place, mark(f"folder of {words}"))
        world.guard(f"folder of {words}", world.named(f"note of {words}"))
        _add_change(world, f"change in {words}", place, note)
        _add_empty_folder(world, project, f"shelf of {words}")
    _write(world, "acme", OWN_NOTE, "Deploy on Monday.")


def _add_empty_folder(world, project, name):
    shelf = world.guard(name, world.named(str(project)), Right.MEMBERSHIP)
    actor, path = world.admin_of(str(project)).actor, f"Projects/{project.slug}/{shelf}"
    create_folder(actor=actor, workspace=project.workspace, path=path)


def _add_shared_note(world, thing):
    """At version 2, alone in its folder."""
    folder = f"Handbook-{thing.name}"
    path = f"{folder}/Logging-{thing.name}"
    thing.ids.update(folder=folder, note=path)
    _write(world, thing.name, path, world.guard(f"former note of {thing.name}", thing, REVIEWERS))
    text = world.guard(f"note of {thing.name}", thing, Right.MEMBERSHIP)
    return _write(world, thing.name, path, f"{text} #ops", version=1)


def _add_note(world, name, place, folder, needs=Right.MEMBERSHIP):
    workspace, _, project = place.partition("/")
    path, shared = f"{folder}/{mark(name)}", world.named(workspace).ids["note"]
    ids = {"workspace": workspace, "note": path, "folder": folder}
    world.add("note", name, place, ids, seen_with=Right.MEMBERSHIP | needs)
    front = f"---\nproject: {project}\n---\n" if project else ""
    return _write(world, workspace, path, f"{front}{mark(name)} [[{shared}]] #ops")


def _write(world, slug, path, text, **more):
    actor, workspace = world.admin_of(slug).actor, Workspace.objects.get(slug=slug)
    return write_note(actor=actor, workspace=workspace, path=path, text=text, **more)


def _add_change(world, name, place, note):
    change = note.changes.create(
        workspace=note.workspace,
        kind=NoteChange.Kind.APPEND,
        version=note.version,
        path=note.path,
        project=note.project,
        text=mark(name),
        digest=name,
        user=world.admin_of(place).user,
        agent=note.workspace.agents.get(name=f"{note.workspace.slug}-agent"),
        from_project=note.project,
    )
    ids = {"workspace": note.workspace.slug, "change": change.pk}
    return world.add("change", name, place, ids, seen_with=REVIEWERS)
