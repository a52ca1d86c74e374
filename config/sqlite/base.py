"""Django's SQLite backend, with a line for the writers of one process.

SQLite keeps none: a writer that finds it locked sleeps for longer and longer, while newcomers pass.
"""

from collections import defaultdict
from threading import Lock
from typing import Any

from django.db.backends.sqlite3 import base

LONGEST_WAIT_SECONDS = 2  # then SQLite's own lock decides, as it does between processes

_turns: defaultdict[Any, Lock] = defaultdict(Lock)  # by file


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: "Lock | None" = None

    def _start_transaction_under_autocommit(self) -> None:
        turn = _turns[self.settings_dict["NAME"]]
        self._turn = turn if turn.acquire(timeout=LONGEST_WAIT_SECONDS) else None
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._make_way()
            raise

    def commit(self) -> None:
        super().commit()  # if it fails, a rollback follows
        self._make_way()

    def rollback(self) -> None:
        super().rollback()  # if it fails, the connection is closed
        self._make_way()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._make_way()

    def _make_way(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            turn.release()
