"""Lets in what does not come the public way, ahead of Django's checks of host and scheme."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from config.health import PROBES

SCHEME = "HTTP_X_FORWARDED_PROTO"


class ProxyMiddleware:
    """Only a request that the proxy says came by HTTP is redirected to HTTPS.

    A proxy that says nothing would be redirected for ever, so it is taken to serve WATCHKEEP_URL.
    Workers and sandboxes pass no proxy, and stay on plain HTTP.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Monitors ask each server by its own address. Their answers hold no link, so any will do.
        if request.path in PROBES:
            request.META["HTTP_HOST"] = "localhost"
            request.META.pop(SCHEME, None)
        if settings.BEHIND_HTTPS_PROXY:
            request.META.setdefault(SCHEME, "https")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        """Past the redirect, a direct request is plain again, or its forms would be refused."""
        if settings.BEHIND_HTTPS_PROXY and _is_direct(request):
            del request.META[SCHEME]


def _is_direct(request: HttpRequest) -> bool:
    is_public = f"https://{request.get_host()}" == settings.PUBLIC_URL
    return not is_public and "HTTP_X_FORWARDED_FOR" not in request.META
