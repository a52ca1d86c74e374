from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from config.backups.files import key_check
from config.backups.restoring import restore
from config.environment import place_of_secret_key


class Command(BaseCommand):
    help = "Fill an empty data folder, or the empty database of DATABASE_URL, from a backup."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        label = restore(file)
        made_at = datetime.fromisoformat(label.made_at)
        self.stdout.write(f"Restored the backup of {made_at:%Y-%m-%d %H:%M} UTC.")
        if label.key_check != key_check():
            self.stdout.write(
                "It was made with another secret key. Before you serve, put the old "
                f"installation's key in {place_of_secret_key(settings.DATA_DIR)}. Without it, "
                "passwords and tokens still work, but people sign in again, and stored secrets and "
                "second factors are lost."
            )
