"""Live pages and jobs, and the Redis that carries them between processes."""

from collections.abc import Iterator

from django.conf import settings
from huey.contrib.djhuey import HUEY
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from config.metrics.database import gauge
from workspaces.live.consumers import open_sockets
from workspaces.redis.link import link


class Sharing(Collector):
    def collect(self) -> Iterator[Metric]:
        yield gauge("sockets_open", "Live pages that this server keeps.", len(open_sockets))
        yield gauge("jobs_waiting", "Jobs that no worker has taken.", HUEY.pending_count())
        if settings.REDIS_URL:  # counting the jobs has just asked it
            yield gauge("redis_up", "Whether Redis answers this server.", not link().is_away)
