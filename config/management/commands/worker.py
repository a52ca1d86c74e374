import os
import signal
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import OperationalError, connection
from django.utils.module_loading import autodiscover_modules
from huey.contrib.djhuey import HUEY

from agents.worker.pool import pool_running
from config.schema import pending_migrations, require_known
from workspaces.overdue import keep_queueing_overdue


class Command(BaseCommand):
    help = "Run background jobs and managed runs. `serve` starts one worker by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--for-serve", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, for_serve: bool, **options: Any) -> None:
        autodiscover_modules("jobs")
        if for_serve:
            threading.Thread(target=_end_with_parent, daemon=True).start()
        else:
            self._wait_for_the_database()
        threading.Thread(target=keep_queueing_overdue, name="overdue", daemon=True).start()
        with pool_running():
            HUEY.create_consumer(workers=2, periodic=False, max_delay=1.0).run()

    def _wait_for_the_database(self) -> None:
        told = ""
        while obstacle := _obstacle():
            if obstacle != told:
                self.stderr.write(told := obstacle)
            time.sleep(1)


def _obstacle() -> str:
    try:
        require_known(connection)
        return "Waiting for `watchkeep serve` to migrate." if pending_migrations(connection) else ""
    except OperationalError as error:
        return f"Waiting for the database: {error}"
    finally:
        connection.close()


def _end_with_parent() -> None:
    """The pipe closes however the server ends, even by SIGKILL."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
