"""Counts, times and logs requests by their route's pattern. A path holds names and secrets."""

import logging
import time
from collections.abc import Callable
from functools import cache
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Counter, Histogram, disable_created_metrics
from rest_framework.throttling import BaseThrottle

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
NO_ROUTE = "unmatched"

disable_created_metrics()  # type: ignore[no-untyped-call]  # they would double the series
REQUESTS = Counter("watchkeep_requests", "Requests answered.", ["route", "method", "status"])
SECONDS = Histogram(
    "watchkeep_request_duration_seconds",
    "From a thread taking a request to the start of its answer.",
    ["route"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)

access_log = logging.getLogger("watchkeep.access")


class MeasuringMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        if not (settings.METRICS_TOKEN or settings.ACCESS_LOG):
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = self.get_response(request)
        seconds = time.perf_counter() - started
        route = f"/{request.resolver_match.route}" if request.resolver_match else NO_ROUTE
        method = request.method if request.method in METHODS else "other"
        count, duration = _series(route, method, response.status_code)
        count.inc()
        duration.observe(seconds)
        if settings.ACCESS_LOG:
            status, caller = response.status_code, _address_of(request)
            access_log.info("%s %s %s %d %.0fms", caller, method, route, status, seconds * 1000)
        return response


@cache  # looking labels up takes longer than counting
def _series(route: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, method, status), SECONDS.labels(route)


def _address_of(request: HttpRequest) -> str:
    """The one that rate limits go by. Past the proxy, its header could hold anything."""
    try:
        return str(ip_address(BaseThrottle().get_ident(request).partition("%")[0]))  # type: ignore[arg-type]
    except ValueError:
        return "-"
