"""/metrics. To add one, define it with prometheus_client beside the code that it counts."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import REGISTRY, generate_latest

from config.metrics.database import Database
from config.metrics.sharing import Sharing

TEXT = "text/plain; charset=utf-8"
EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Metrics are off. Set WATCHKEEP_METRICS_TOKEN.\n", TEXT, status=404)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        message = "Send WATCHKEEP_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(message, TEXT, status=401, headers={"WWW-Authenticate": "Bearer"})
    parts = map(generate_latest, (REGISTRY, Database(), Sharing()))
    return HttpResponse(b"".join(parts), EXPOSITION)
