"""The Huey queue of managed runs, apart from other jobs because a run may take an hour.

A message only wakes a worker. What waits is in the database, so a lost message delays a run
and a repeated one starts nothing twice.
"""

from django.conf import settings
from django.db import transaction
from huey.consumer import Consumer
from huey.contrib.djhuey import HUEY

RUNS = type(HUEY)("runs", results=False, **settings.HUEY["connection"])


@RUNS.task()  # type: ignore[untyped-decorator]
def take_runs() -> None:
    from agents.worker import pool  # which builds on all that queues a run

    pool.take_runs()


def wake_workers() -> None:
    # Django logs a failed callback by its __qualname__, which a Huey task lacks.
    transaction.on_commit(lambda: take_runs(), robust=True)


def wake_idle_workers() -> None:
    if not RUNS.pending_count():
        take_runs()


def consumer_of_runs(*, threads: int, grace_seconds: int) -> Consumer:
    return RUNS.create_consumer(
        workers=threads, periodic=False, max_delay=0.4, shutdown_timeout=grace_seconds
    )
