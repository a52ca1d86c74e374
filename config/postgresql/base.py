"""Django's PostgreSQL backend, with a pool that is whole again as soon as the database is.

Django's health check finds dead connections one by one, with a growing pause after each, so that
requests go on timing out well after a restart. It also costs every request a round trip.
"""

import select
from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool and _has_hung_up(connection):
            connection.close()
            self.pool.putconn(connection)
            self.pool.check()  # the others have most likely gone with it
            connection = super().get_new_connection(conn_params)
        return connection


def _has_hung_up(connection: Any) -> bool:
    """A server has nothing to say on an idle connection but goodbye."""
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(0))
