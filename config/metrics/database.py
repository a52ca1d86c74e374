"""What a scrape reads from the database. No query here grows with the history that is kept."""

import logging
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.db import Error, connection
from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from agents.models import Run
from agents.models.runs import ENDINGS, UNDER_WAY, Status
from billing.models import Delivery
from sessions.models import WaitingEntry
from workspaces.models import CronRun, Project

logger = logging.getLogger(__name__)


class Database(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _pool()
        try:
            figures = [*_runs(), *_backlogs(), *_cron()]
        except Error as error:  # the other metrics matter most at such a time
            logger.error("The database failed: %s", error)
            figures = []
        yield gauge("database_up", "Whether the database answered this scrape.", bool(figures))
        yield from figures


def _pool() -> Iterator[Metric]:
    """Of this process, and only on PostgreSQL."""
    if pool := getattr(connection, "pool", None):
        stats = pool.get_stats()
        for name, key, summary in (
            ("connections", "pool_size", "Connections in the pool."),
            ("connections_idle", "pool_available", "Those that nothing uses."),
            ("connections_max", "pool_max", "How many the pool may open."),
            ("waiting", "requests_waiting", "Threads that wait for a connection."),
        ):
            yield gauge(f"database_pool_{name}", summary, stats[key])
        yield CounterMetricFamily(
            "watchkeep_database_pool_failures",
            "Times that a thread got no connection.",
            stats.get("requests_errors", 0),
        )


def _runs() -> Iterator[Metric]:
    now = timezone.now()
    runs = Run.objects.filter(project__in=Project.objects.all())  # as their index starts with it
    ended = runs.filter(ended_at__gte=now - timedelta(hours=1))
    yield _by_status("runs_under_way", "Runs that have not ended.", runs.under_way(), UNDER_WAY)
    yield _by_status("runs_ended_last_hour", "Runs that ended in the last hour.", ended, ENDINGS)

    queue = Run.objects.queued().aggregate(length=Count("*"), oldest=Min("started_at"))
    waited = (now - (queue["oldest"] or now)).total_seconds()
    yield gauge("runs_queued", "Managed runs that no worker has claimed.", queue["length"])
    yield gauge("runs_queued_oldest_seconds", "How long the oldest of them has waited.", waited)


def _backlogs() -> Iterator[Metric]:
    entries, deliveries = WaitingEntry.objects.count(), Delivery.objects.due().count()
    yield gauge("entries_unindexed", "Entries that wait for the search index.", entries)
    yield gauge("webhook_deliveries_due", "Webhook deliveries whose time has come.", deliveries)


def _cron() -> Iterator[Metric]:
    started = _labelled("cron_started_timestamp_seconds", "Its latest start.", label="command")
    unfinished = _labelled("cron_unfinished", "1 while it runs, or if it failed.", label="command")
    commands = CronRun.objects.values_list("command").annotate(
        latest=Max("started_at"), open=Count("pk", filter=Q(finished_at=None))
    )
    for command, latest, open_runs in commands:
        started.add_metric([command], latest.timestamp())
        unfinished.add_metric([command], bool(open_runs))
    yield from (started, unfinished)


def _by_status(name: str, summary: str, runs: QuerySet[Run], statuses: Iterable[Status]) -> Metric:
    counts = dict(runs.values_list("status").annotate(Count("pk")))
    family = _labelled(name, summary, label="status")
    for status in statuses:
        family.add_metric([status.value], counts.get(status, 0))
    return family


def gauge(name: str, summary: str, value: float) -> Metric:
    return GaugeMetricFamily(f"watchkeep_{name}", summary, value)


def _labelled(name: str, summary: str, *, label: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"watchkeep_{name}", summary, labels=[label])
