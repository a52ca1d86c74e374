"""Watches one run from a thread of its own, so that Stop never waits for git or the network."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

from django.conf import settings
from django.db import DatabaseError, OperationalError, close_old_connections, connection

from agents.managed.claiming import LEASE, renew_lease
from agents.models import Run
from agents.sandbox import Process
from agents.worker.endings import Failed, Interrupted, OutOfTime, ShutDown, Stopped

LOOK_SECONDS = 0.15
RENEW_SECONDS = LEASE.total_seconds() / 6

Answer = TypeVar("Answer")

logger = logging.getLogger(__name__)


class Watch:
    def __init__(self, run: Run, *, shutdown: threading.Event) -> None:
        self._run, self._shutdown = run, shutdown
        self._deadline = time.monotonic() + settings.LIMITS.run_minutes * 60
        self._verdict: Interrupted | None = None
        self._agent: Process | None = None
        self._is_patient = False
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="watch", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()

    def check(self) -> None:
        """Raises why the work must end, if it must. Every wait calls it, so it also hands the
        thread's connection back: a clone or a check would keep it from the pool for minutes."""
        close_old_connections()
        if self._is_patient:
            return
        if self._verdict:
            raise self._verdict
        if time.monotonic() > self._deadline:
            raise OutOfTime(f"It passed the limit of {settings.LIMITS.run_minutes} minutes.")

    def check_now(self) -> None:
        """Before what cannot be taken back."""
        self._look()
        self.check()

    def poll(self, query: Callable[[], Answer]) -> Answer:
        """It waits for a database that is away, until the reporter gives the run up."""
        while True:
            try:
                return query()
            except OperationalError:
                time.sleep(LOOK_SECONDS)
            finally:
                close_old_connections()
            self.check()

    def interrupt(self, verdict: Interrupted) -> None:
        self._verdict = self._verdict or verdict
        if agent := self._agent:
            agent.popen.kill()

    def extend(self, *, seconds: int) -> None:
        self._deadline = time.monotonic() + seconds

    @contextmanager
    def guarding(self, agent: Process) -> Iterator[None]:
        self._agent = agent
        try:
            yield
        finally:
            self._agent = None

    @contextmanager
    def patience(self) -> Iterator[None]:
        """For recording what has already been pushed. A Stop still ends the agent at once."""
        self._is_patient = True
        try:
            yield
        finally:
            self._is_patient = False

    @contextmanager
    def past_recall(self) -> Iterator[None]:
        """For a merge, which may still have happened if it were cut off."""
        self.check_now()
        with self.patience():
            yield

    def _keep(self) -> None:
        renewed = time.monotonic()
        while not self._over.wait(LOOK_SECONDS):
            if self._shutdown.is_set():
                self.interrupt(ShutDown("Its worker was shut down. What it had pushed is kept."))
            try:
                self._look()
                if time.monotonic() - renewed > RENEW_SECONDS:
                    renew_lease(self._run)
                    renewed = time.monotonic()
            except DatabaseError as error:
                logger.warning("Run %s cannot reach the database: %s", self._run.pk, error)
            close_old_connections()
        connection.close()

    def _look(self) -> None:
        under_way = Run.objects.under_way().filter(pk=self._run.pk, user__is_active=True)
        stops = list(under_way.values_list("stop_requested_at", flat=True))
        if not stops:
            self.interrupt(Failed("The run, or the account of its person, has been ended."))
        elif stops[0]:
            self.interrupt(Stopped())
