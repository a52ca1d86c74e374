"""A job's message only calls a worker. What there is to do is in the database.

So a message that is doubled does no harm, and one that is lost (with Redis, with a process
that was killed, or in a restore) is a delay: each `jobs` module can tell what is overdue.
"""

import logging
import time
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from django.db import OperationalError, close_old_connections
from django.utils import timezone
from huey.api import Task
from huey.contrib.djhuey import HUEY

PATIENCE = timedelta(seconds=10)  # for a message that is on its way

Finder = Callable[[datetime], Iterable[Task]]
_finders: list[Finder] = []

logger = logging.getLogger(__name__)


def finds_overdue(finder: Finder) -> Finder:
    """For a function that yields a job for all that was due before the time that it is given."""
    _finders.append(finder)
    return finder


def queue_overdue() -> None:
    """While jobs wait, these may be among them."""
    if not HUEY.pending_count():
        for finder in _finders:
            for job in finder(timezone.now() - PATIENCE):
                HUEY.enqueue(job)


def keep_queueing_overdue() -> None:
    while True:
        try:
            queue_overdue()
        except OperationalError as error:
            logger.warning("The worker cannot reach the database: %s", error)
        except Exception:
            logger.exception("The worker could not look for overdue jobs.")
        close_old_connections()
        time.sleep(PATIENCE.total_seconds())
