from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config.backups.making import back_up
from config.environment import place_of_secret_key


class Command(BaseCommand):
    help = "Write the whole database to one consistent file. The server can go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="if the file exists")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or pass --replace.")
        if file.resolve() == settings.DATABASES["default"]["NAME"]:
            raise CommandError(f"{file} is the database itself.")
        back_up(file)
        self.stdout.write(
            f"Backed up to {file} ({file.stat().st_size / 1e6:,.1f} MB).\n"
            f"It does not hold {place_of_secret_key(settings.DATA_DIR)}. Keep a copy of that "
            "elsewhere: without it, stored secrets and second factors have to be set up again."
        )
