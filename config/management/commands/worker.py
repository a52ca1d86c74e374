import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.utils.module_loading import autodiscover_modules
from huey.contrib.djhuey import HUEY

from agents.worker.pool import pool_running


class Command(BaseCommand):
    help = "Run background jobs and managed runs. `serve` starts one worker by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--for-serve", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, for_serve: bool, **options: Any) -> None:
        autodiscover_modules("jobs")
        if for_serve:
            threading.Thread(target=_end_with_parent, daemon=True).start()
        with pool_running():
            HUEY.create_consumer(workers=2, periodic=False, max_delay=1.0).run()


def _end_with_parent() -> None:
    """The pipe closes however the server ends, even by SIGKILL."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
