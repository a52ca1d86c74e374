import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config import database
from config.provisioning.apply import apply
from config.provisioning.declarations import read_declarations
from workspaces.errors import Refusal


class Command(BaseCommand):
    help = "Create or update what a TOML file declares. Safe to repeat; removes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            declarations = read_declarations(file)
            database.migrate()
            outcome = apply(declarations)
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal.message} Nothing was changed.") from refusal
        for username, link in outcome.links.items():
            self.stderr.write(f"{username} sets a password at {link}", style_func=str)
        self.stdout.write(json.dumps({"tokens": outcome.tokens}))
