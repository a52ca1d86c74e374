"""What `watchkeep worker` runs."""

import threading
from collections.abc import Iterator
from datetime import datetime

from django.core.cache import cache
from huey.api import Task
from huey.contrib.djhuey import db_task, on_startup

from sessions.models import WaitingEntry
from sessions.search.index import catch_up
from workspaces.overdue import finds_overdue

PAUSE_SECONDS = 30  # most imports are over by then, and so have the database to themselves
TURN_SECONDS = 2

_turn = threading.Lock()  # a second thread would only index the same entries


def index_soon(*, in_import: bool) -> None:
    """At once, unless an import is under way: the job that waits for its end sees these too."""
    if in_import and cache.add("importing", True, timeout=PAUSE_SECONDS / 2):
        index_waiting.schedule(delay=PAUSE_SECONDS)
    elif not cache.get("importing"):
        index_waiting()


@db_task(retries=5, retry_delay=30)  # type: ignore[untyped-decorator]
def index_waiting() -> None:
    """Takes a turn, then goes to the back of the queue, so that other jobs are not held up."""
    first = WaitingEntry.objects.order_by("pk").first()
    if first and _turn.acquire(blocking=False):
        try:
            catch_up(projects=[first.project_id], seconds=TURN_SECONDS)
        finally:
            _turn.release()
        index_waiting()


@on_startup()  # type: ignore[untyped-decorator]
def index_what_was_left() -> None:
    """By an upgrade, or by a server that was killed."""
    index_waiting()


@finds_overdue
def overdue(before: datetime) -> Iterator[Task]:
    if WaitingEntry.objects.exists():
        yield index_waiting.s(delay=PAUSE_SECONDS)
