"""The Huey queue of managed runs, apart from other jobs because a run may take an hour.

A message only wakes a worker. What waits is in the database, so a lost message delays a run
and a repeated one starts nothing twice.
"""

from functools import cache

from django.conf import settings
from django.db import transaction
from huey import Huey, SqliteHuey
from huey.api import TaskWrapper


@cache
def runs_queue() -> Huey:
    return SqliteHuey("runs", filename=settings.HUEY["filename"], results=False)


def wake_workers() -> None:
    transaction.on_commit(_job(), robust=True)


@cache
def _job() -> TaskWrapper:
    return runs_queue().task()(take_a_run)


def take_a_run() -> None:
    from agents.worker.pool import take_runs  # only a worker pays for importing the ACP client

    take_runs()
