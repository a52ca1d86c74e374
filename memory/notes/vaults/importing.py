"""Writes a zip's notes into the tree, each as the person could have typed it."""

import time
from collections import deque
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile

from django.db import transaction

from memory.notes import access, belonging, paths
from memory.notes.actions.drafts import checked_note_text, draft
from memory.notes.moving import create_folder
from memory.notes.notebook import is_notebook_path
from memory.notes.properties import read_document, with_property
from memory.notes.tree import Tree
from memory.notes.vaults import unzipping
from memory.notes.vaults.contents import Item, items_in
from memory.notes.vaults.report import Report
from memory.notes.writing import write_note
from workspaces import journal
from workspaces.access import require_person, require_workspace_role
from workspaces.actor import Actor
from workspaces.errors import Invalid, Refusal
from workspaces.locks import lock
from workspaces.models import Workspace
from workspaces.roles import WorkspaceRole

# SQLite has no queue. A writer that has waited under 0.1 s tries again every 25 ms at most.
TURN_SECONDS, PAUSE_SECONDS = 0.08, 0.03


def import_notes(
    *,
    actor: Actor,
    workspace: Workspace,
    file: IO[bytes],
    into: str = "",
    replace: bool = False,
    dry_run: bool = False,
) -> Report:
    """In many short transactions. One that was cut off is finished by importing again."""
    require_person(actor)
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    into, report = _checked_folder(actor, workspace, into), Report(dry_run=dry_run)
    with unzipping.opened(file) as archive:
        folders = set(map(paths.key_of, Tree(actor, workspace).folders))
        taken = set(workspace.notes.values_list("key", flat=True))
        writer = _Writer(actor, workspace, archive, report, replace, folders, taken)
        waiting = deque(items_in(archive, into=into, report=report))
        while waiting:
            writer.take_turn(waiting)
            if waiting:
                time.sleep(PAUSE_SECONDS)
    report.skipped.sort(key=lambda each: (each.code in ("hidden", "not_markdown"), each.file))
    if not dry_run and (report.created or report.replaced):
        counts = {"created": len(report.created), "replaced": len(report.replaced)}
        journal.record(actor, "notes.imported", workspace, workspace_id=workspace.pk, **counts)
    return report


@dataclass(frozen=True)
class _Writer:
    actor: Actor
    workspace: Workspace
    archive: ZipFile
    report: Report
    replace: bool
    folders: set[str]  # the keys of those that showed before
    taken: set[str]  # the keys that notes had before

    @transaction.atomic
    def take_turn(self, waiting: deque[Item]) -> None:
        lock(self.workspace)
        ends_at = time.monotonic() + TURN_SECONDS
        while waiting:
            item = waiting.popleft()
            try:
                (self._add_folder if item.name.endswith("/") else self._add_note)(item)
            except Refusal as refusal:
                self.report.skip(item.name, refusal)
            if time.monotonic() >= ends_at:
                break
        if self.report.dry_run:
            transaction.set_rollback(True)

    def _add_folder(self, item: Item) -> None:
        if paths.key_of(item.path) not in self.folders:
            if self._leaves_its_project(item):
                raise Invalid("Outside its project's folder, all would see it.", code="private")
            create_folder(actor=self.actor, workspace=self.workspace, path=item.path)
            self.report.folders += 1

    def _add_note(self, item: Item) -> None:
        text = checked_note_text(unzipping.text_of(self.archive, item.entry))
        if self._leaves_its_project(item) and not read_document(text).project:
            text = with_property(text, "project", item.project)
        if paths.key_of(item.path) in self.taken or is_notebook_path(item.path):
            self._write_over(item.path, text)
        else:  # looking for a note that is not there would take as long as storing it
            new = draft(self.actor, self.workspace, None, path=item.path, text=text)
            access.require_writer(self.actor, self.workspace, new.place)
            self.report.created.append(new.save(self.actor, action="created").path)

    def _write_over(self, path: str, text: str) -> None:
        note = access.find_note(self.actor, self.workspace, path)
        if note and note.text == (text if text.strip() or not note.is_notebook else ""):
            self.report.unchanged += 1
        elif note and note.text and not self.replace:
            self.report.differing.append(note.path)
        else:
            write_note(
                actor=self.actor,
                workspace=self.workspace,
                path=path,
                text=text,
                version=note.version if note else None,
            )
            done = self.report.replaced if note and note.text else self.report.created
            done.append(note.path if note else path)

    def _leaves_its_project(self, item: Item) -> bool:
        """What was private by its folder must not open up where that folder means nothing."""
        if not item.project:
            return False
        if not self.workspace.projects.visible_to(self.actor).filter(slug=item.project).exists():
            raise Invalid(
                f"It belongs to the project {item.project}, and you see none of that name here. "
                "Create the project, and import again.",
                code="unknown_project",
            )
        place = belonging.of_path(self.workspace, item.path)
        return place.project is None


def _checked_folder(actor: Actor, workspace: Workspace, into: str) -> str:
    if not into.strip(" /"):
        return ""
    try:
        into = paths.checked_path(into)
        place = belonging.of_folder(workspace, into)
        belonging.require_readable(actor, place)
        access.require_writer(actor, workspace, place)
    except Refusal as refusal:
        raise Invalid(refusal.message, code=refusal.code, field="into") from None
    return into
