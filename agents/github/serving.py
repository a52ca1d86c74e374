"""Does what is due for a connection. Only one job at a time does, as GitHub asks for serial
requests, and so that no comment is made twice."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from agents.github.chores import LeaseLost, next_chore
from agents.github.rest.client import Client
from agents.github.waking import wake
from agents.models import GitHubConnection
from agents.models.github import ConnectionQuerySet

CHORES_IN_A_TURN = 50  # and then other jobs get the worker


@dataclass
class _Lease:
    row: ConnectionQuerySet
    until: datetime | None = None

    def take(self) -> bool:
        return self._extend(self.row.exclude(lease_until__gt=timezone.now()))

    def renew(self) -> None:
        if not self._extend(self.row.filter(lease_until=self.until)):
            raise LeaseLost

    def give_up(self) -> None:
        self.row.filter(lease_until=self.until).update(lease_until=None)

    def _extend(self, row: ConnectionQuerySet) -> bool:
        self.until = timezone.now() + timedelta(seconds=settings.LIMITS.outbound_seconds + 60)
        return bool(row.update(lease_until=self.until))


def serve(connection_id: UUID) -> None:
    current = GitHubConnection.objects.current().filter(pk=connection_id)
    lease = _Lease(GitHubConnection.objects.filter(pk=connection_id))
    if lease.take():
        try:
            with suppress(LeaseLost):
                _take_a_turn(current, lease)
        finally:
            lease.give_up()
    # Read after the lease is given up, so that what a turned-away job came for is seen.
    if (connection := current.first()) and (chore := next_chore(connection)):
        wake(connection_id, at=max(chore.due_at, connection.lease_until or chore.due_at))


def _take_a_turn(current: ConnectionQuerySet, lease: _Lease) -> None:
    for _ in range(CHORES_IN_A_TURN):
        connection = current.first()
        chore = next_chore(connection) if connection else None
        if connection is None or chore is None or chore.due_at > timezone.now():
            return
        lease.renew()
        chore.do(Client(connection, before_call=lease.renew))
