"""Follows an execution from another process, through the database."""

import time
from collections.abc import Iterator

from django.utils import timezone

from agents.models import Execution, Job
from workspaces.access import one
from workspaces.errors import Conflict

POLL_SECONDS = 0.3


def states_of(execution: Execution, *, patience: float) -> Iterator[Execution]:
    """Until it ends. Behind other runs it may wait for long, but not while no worker works."""
    last_sign = time.monotonic()
    while True:
        earlier = execution.progress
        execution = one(Execution.objects.for_display(), pk=execution.pk)
        yield execution
        if not execution.is_under_way:
            return
        is_any_at_work = Job.objects.filter(lease_until__gt=timezone.now()).exists()
        if is_any_at_work or execution.progress != earlier:
            last_sign = time.monotonic()
        elif time.monotonic() - last_sign > patience:
            raise Conflict(
                f"No worker has taken it for {patience:g} seconds. It goes on when one does: run "
                "`watchkeep serve` or `watchkeep worker` with this data folder and database."
            )
        time.sleep(POLL_SECONDS)
