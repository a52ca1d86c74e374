"""Stores a note with its version, folders and references. Callers hold the workspace's lock."""

from collections.abc import Iterable
from itertools import islice

from django.conf import settings

from memory.models import Folder, Note, NoteTerms, Reference
from memory.notes import belonging, paths, wikilinks
from memory.notes.properties import Document, read_document
from memory.notes.resolving import name_in
from memory.notes.terms import terms_of_note
from workspaces.inserting import insert_rows
from workspaces.models import Agent, User, Workspace

Kind = Reference.Kind
LONGEST_NAME = 500


def store(
    note: Note, *, editor: User | None, agent: Agent | None = None, kept_by: str = ""
) -> None:
    """Its path, text and belonging, as they now are on the row, become the next version."""
    if paths.key_of(note.path) != note.key:
        note.path = spelled_alike(note.workspace, note.path)
        add_folders(note.workspace, paths.folders_above(note.path))
    note.key, note.client_key = paths.key_of(note.path), note.client.casefold()
    note.name_key, note.version = paths.name_of(note.key), note.version + 1
    note.body_chars = len(document_of(note).body.strip())
    note.save()
    note.versions.create(
        number=note.version,
        path=note.path,
        project=note.project,
        text=note.text,
        editor=editor,
        agent=agent,
        kept_by=kept_by,
    )
    index(note)


def document_of(note: Note) -> Document:
    """A notebook is given whole, and belongs to its project whatever it says."""
    return Document(body=note.text) if note.is_notebook else read_document(note.text)


def index(note: Note) -> None:
    """Also for whoever changes a note's text without a new version."""
    document = document_of(note)
    targets = (link.target for link in wikilinks.links_in(note.text) if link.target)
    named: dict[str, Iterable[str]] = {
        Kind.TAG: [*document.tags, *wikilinks.names_in(document.body, wikilinks.TAG)],
        Kind.ROLE: document.roles,
        Kind.TASK: wikilinks.names_in(note.text, wikilinks.TASK_KEY),
        Kind.AGENT: wikilinks.names_in(document.body, wikilinks.AGENT_NAME),
    }
    rows = [Reference(note=note, kind=Kind.LINK, name=name_in(t), target=t) for t in _some(targets)]
    for kind, names in named.items():
        rows += [Reference(note=note, kind=kind, name=n) for n in _some(map(paths.key_of, names))]
    note.references.all().delete()
    insert_rows([row for row in rows if len(row.name) <= LONGEST_NAME])
    NoteTerms(note_id=note.pk, **terms_of_note(path=note.path, text=note.text)).save()


def _some(names: Iterable[str]) -> Iterable[str]:
    return islice(dict.fromkeys(names), settings.LIMITS.links_per_note)


def spelled_alike(workspace: Workspace, path: str) -> str:
    """With its folders in the case that they already have."""
    above = [paths.key_of(folder) for folder in paths.folders_above(path)]
    stored = workspace.folders.filter(key__in=above).values_list("path", flat=True)
    fixed = [*paths.ROOTS, *stored]
    if paths.is_within(path, paths.AGENTS):
        fixed += map(paths.folder_of, workspace.agents.all())
    if paths.is_within(path, paths.PROJECTS) and path.count("/") > 1:
        slugs = workspace.projects.filter(slug=path.split("/")[1].lower())
        fixed += (f"{paths.PROJECTS}/{slug}" for slug in slugs.values_list("slug", flat=True))
    known = max((each for each in fixed if paths.key_of(each) in above), key=len, default="")
    depth = known.count("/") + 1 if known else 0
    return "/".join(filter(None, [known, *path.split("/")[depth:]]))


def add_folders(workspace: Workspace, folders: Iterable[str]) -> None:
    wanted = {paths.key_of(folder): folder for folder in folders}
    known = set(workspace.folders.filter(key__in=wanted).values_list("key", flat=True))
    for key in wanted.keys() - known:
        place = belonging.of_folder(workspace, wanted[key])
        Folder.objects.create(
            workspace=workspace, path=wanted[key], key=key, project=place.project, agent=place.agent
        )
