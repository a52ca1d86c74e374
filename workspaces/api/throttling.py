import time
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from workspaces.models import Token

if TYPE_CHECKING:
    from rest_framework.views import APIView


class PerMinute(BaseThrottle):
    """One counter a minute for each token, or each visitor's address.

    DRF's own throttles store every request's time, which is slow at thousands a minute.
    """

    def allow_request(self, request: Request, view: "APIView") -> bool:
        caller = request.auth.pk if isinstance(request.auth, Token) else self.get_ident(request)
        counter, limit = f"requests:{caller}", settings.LIMITS.requests_per_minute
        try:
            count = cache.incr(counter)
        except ValueError:  # the minute starts at the caller's first request
            count = 1
            cache.add(counter, count, timeout=60)
            cache.set(f"{counter}:until", time.time() + 60, timeout=60)
        if count > limit:
            wait = max(1, cache.get(f"{counter}:until", 0) - time.time())
            raise Throttled(wait=wait, detail=f"The limit is {limit:,} requests a minute.")
        return True
