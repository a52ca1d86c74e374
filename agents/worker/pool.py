"""The threads in which a worker carries out managed runs, and its housekeeping."""

import logging
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from django.conf import settings
from django.db import OperationalError, close_old_connections

from agents import sandbox
from agents.managed.claiming import LEASE, abandoned_runs, claim_next, fail_abandoned
from agents.managed.queue import consumer_of_runs, wake_idle_workers
from agents.models import Run, SavedSession
from agents.worker.carrying import carry_out
from agents.worker.launching import run_folders
from workspaces.actor import SYSTEM
from workspaces.models import Agent

ACP_CLIENT = "agents.acp.conversation"
FOR_QUESTIONS = 2  # more threads, or askers that wait could fill the pool for good
ROUND_SECONDS = 3
GRACE_SECONDS = 4
LEFTOVER_SECONDS = 600

WORKER = uuid.uuid4()
_places = threading.Semaphore(settings.LIMITS.runs_per_worker)
_shutdown = threading.Event()

logger = logging.getLogger(__name__)


@contextmanager
def pool_running() -> Iterator[None]:
    """At the end, runs under way fail and say why. Queued ones wait for the next worker."""
    threads = settings.LIMITS.runs_per_worker + FOR_QUESTIONS
    consumer = consumer_of_runs(threads=threads, grace_seconds=GRACE_SECONDS)
    consumer.start()
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()
    try:
        yield
    finally:
        _shutdown.set()
        consumer.stop(graceful=True)


def take_runs() -> None:
    """Carry out runs, one after another, for as long as one can start."""
    try:
        while not _shutdown.is_set() and _take_one():
            pass
    finally:
        close_old_connections()


def _take_one() -> bool:
    has_place = _places.acquire(blocking=False)
    try:
        claim = claim_next(worker=WORKER, questions_only=not has_place)
        if claim:
            carry_out(claim, shutdown=_shutdown)
        return claim is not None
    finally:
        if has_place:
            _places.release()


def _keep_house() -> None:
    lenient_until = 0.0
    while not _shutdown.is_set():
        try:
            if time.monotonic() > lenient_until:
                for run in abandoned_runs():
                    fail_abandoned(actor=SYSTEM, run=run)
            if Run.objects.queued().exists():
                wake_idle_workers()
            _remove_leftovers()
            if (expired := SavedSession.objects.expired()).exists():
                expired.delete()
            _warm_up()
        except OperationalError as error:
            logger.warning("The worker cannot reach the database: %s", error)
            lenient_until = time.monotonic() + LEASE.total_seconds()  # nobody could renew theirs
        except Exception:
            logger.exception("The worker could not look after its runs.")
        close_old_connections()
        _shutdown.wait(ROUND_SECONDS)


def _warm_up() -> None:
    """The ACP library takes a second to import, which no run should wait for. An installation
    that starts no agents is spared its memory."""
    if ACP_CLIENT not in sys.modules and Agent.objects.startable().exists():
        import_module(ACP_CLIENT)


def _remove_leftovers() -> None:
    """The folders of workers that died."""
    with suppress(FileNotFoundError):
        long_ago = time.time() - LEFTOVER_SECONDS
        if old := [each for each in run_folders().iterdir() if each.stat().st_mtime < long_ago]:
            in_use = [str(run.pk) for run in Run.objects.managed().under_way().only("pk")]
            for folder in old:
                if not folder.name.startswith(tuple(in_use)):
                    sandbox.remove(folder)
