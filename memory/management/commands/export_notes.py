from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from memory.notes.vaults.exporting import export_notes
from workspaces.access import get_workspace
from workspaces.actor import SYSTEM
from workspaces.management.base import ActionCommand


class Command(ActionCommand):
    help = "Export all of a workspace's notes, private ones too, as a zip of Markdown files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workspace", help="its short name")
        parser.add_argument("file", type=Path, help="a new file, which only you can read")

    def handle(self, *args: Any, workspace: str, file: Path, **options: Any) -> None:
        try:
            pieces = export_notes(actor=SYSTEM, workspace=get_workspace(SYSTEM, workspace))
            file.touch(mode=0o600, exist_ok=False)
            with file.open("wb") as target:
                target.writelines(pieces)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file}.")
