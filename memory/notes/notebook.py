"""A project's notebook as rows and lines. Whoever changes it holds the workspace's lock."""

import re

from django.conf import settings

from memory.models import Note, NoteVersion
from memory.notes import paths
from memory.notes.storing import index, store
from memory.statements import statement_key
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.models import Agent, Project, User, Workspace

_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")


def notebook_of(project: Project) -> Note:
    """It is not stored until it is first written, and is at version 0 until then."""
    return project.notes.filter(is_notebook=True).first() or Note(
        workspace=project.workspace,
        project=project,
        path=paths.notebook_path(project),
        is_notebook=True,
    )


def is_notebook_path(path: str) -> bool:
    """Kept free for every project, also one that is yet to be made."""
    return bool(re.fullmatch(f"{paths.PROJECTS}/[^/]+/{paths.NOTEBOOK}", path, re.IGNORECASE))


def notebook_at(actor: Actor, workspace: Workspace, path: str) -> Note | None:
    if not is_notebook_path(path):
        return None
    project = workspace.projects.visible_to(actor).filter(slug=path.split("/")[1].lower()).first()
    return notebook_of(project) if project else None


def write(note: Note, text: str, *, editor: User | None, agent: Agent | None = None) -> None:
    if text != note.text:
        note.text = text
        store(note, editor=editor, agent=agent)


def statements_in(text: str) -> set[str]:
    return {_statement_of(line) for line in text.splitlines() if line.strip()}


def with_line(text: str, statement: str) -> str:
    if statement_key(statement) in statements_in(text):
        return text
    is_in_a_list = _BULLET.match(text.rstrip().rpartition("\n")[2])
    return _followed_by(text, f"- {' '.join(statement.split())}", gap=1 if is_in_a_list else 2)


def with_passage(text: str, passage: str) -> str:
    """One line becomes an item of a list. Several keep their own Markdown."""
    if "\n" not in passage:
        return with_line(text, without_bullet(passage))
    return text if f"\n{passage}\n" in f"\n{text}\n" else _followed_by(text, passage, gap=2)


def room_in(text: str) -> int:
    """How long a line or a passage may be, to fit after this text."""
    return max(0, settings.LIMITS.notebook_chars - len(text.rstrip()) - len("\n\n- "))


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line)


def without_line(text: str, key: str) -> str:
    return "\n".join(line for line in text.split("\n") if _statement_of(line) != key).strip()


def erase_line(project: Project, statement: str) -> None:
    """Take a statement out of the notebook, and out of its history."""
    key = statement_key(statement)
    notes = project.notes.filter(is_notebook=True)
    for row in (*notes, *NoteVersion.objects.filter(note__in=notes)):
        if key in statements_in(row.text):
            row.text = without_line(row.text, key)
            row.save(update_fields=["text"])
            if isinstance(row, Note):
                index(row)


def _statement_of(line: str) -> str:
    return statement_key(without_bullet(line))


def _followed_by(text: str, addition: str, *, gap: int) -> str:
    longer = text.rstrip() + "\n" * gap + addition if text else addition
    if len(longer) > (limit := settings.LIMITS.notebook_chars):
        raise Conflict(
            f"The notebook is full: the limit is {limit:,} characters. Shorten it first.",
            code="full",
        )
    return longer
