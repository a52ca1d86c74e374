from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from memory.notes.vaults.importing import import_notes
from workspaces.access import get_workspace
from workspaces.actor import SYSTEM
from workspaces.management.base import ActionCommand


class Command(ActionCommand):
    help = "Import a zip of Markdown files, such as an Obsidian vault, into a workspace's notes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workspace", help="its short name")
        parser.add_argument("file", type=Path, help="the zip")
        parser.add_argument("--into", default="", metavar="FOLDER", help="not the top of the tree")
        parser.add_argument("--replace", action="store_true", help="notes that have other text")
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")

    def handle(self, *args: Any, workspace: str, file: Path, **options: Any) -> None:
        choices = {name: options[name] for name in ("into", "replace", "dry_run")}
        try:
            found = get_workspace(SYSTEM, workspace)
            with file.open("rb") as content:
                report = import_notes(actor=SYSTEM, workspace=found, file=content, **choices)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error

        if report.top_folder:
            self.stdout.write(f"The top folder, {report.top_folder}, is left out of the paths.")
        for path in report.replaced:
            self.stdout.write(f"{'Would replace' if report.dry_run else 'Replaced'} {path}")
        for path in report.differing:
            self.stdout.write(f"Left {path}: it has other text here. --replace takes the file's.")
        for each in report.skipped:
            self.stdout.write(f"Skipped {each.file}: {each.reason}")
        self.stdout.write(f"{'Dry run: ' if report.dry_run else ''}{report.summary}")
