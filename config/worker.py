"""The worker process that `serve` keeps beside itself."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

RESTART_SECONDS = 5
GRACE_SECONDS = 5

# -P keeps the current folder off the path, where another `config` may be.
WATCHKEEP = [sys.executable, "-P", "-c", "from config.cli import main; raise SystemExit(main())"]

logger = logging.getLogger(__name__)


@contextmanager
def worker_running(*, own_url: str) -> Iterator[None]:
    stopping = threading.Event()
    environment = {"WATCHKEEP_INTERNAL_URL": own_url, **os.environ}
    environment["WATCHKEEP_URL"] = settings.PUBLIC_URL
    keeper = threading.Thread(
        target=_keep_running, args=[stopping, environment], name="worker", daemon=True
    )
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_running(stopping: threading.Event, environment: dict[str, str]) -> None:
    while not stopping.is_set():
        # Its own session keeps Ctrl-C from reaching it before the server has finished.
        with subprocess.Popen(  # noqa: S603
            [*WATCHKEEP, "worker", "--for-serve"],
            stdin=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        ) as process:
            while process.poll() is None and not stopping.wait(1):
                pass
            process.terminate()
            try:
                process.wait(GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
        if not stopping.is_set():
            logger.error("The worker ended with status %s. Starting another.", process.returncode)
            stopping.wait(RESTART_SECONDS)
