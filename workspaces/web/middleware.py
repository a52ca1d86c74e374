import logging
from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.http import HttpResponse
from django.utils.functional import SimpleLazyObject

from workspaces.actor import Actor
from workspaces.errors import Invalid, Refusal, TooLarge, Unavailable
from workspaces.models import User
from workspaces.web.errors import DATABASE_FAILURES, show_refusal
from workspaces.web.request import Request

logger = logging.getLogger(__name__)


class RefusalMiddleware:
    """Names the actor, turns away what no view should see, and shows what views refuse."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        # Lazy, so that the API, which goes by tokens, never reads the sign-in.
        request.actor = cast("Actor", SimpleLazyObject(lambda: _actor(request)))
        request.encoding = "utf-8"  # Django would decode by whatever charset the caller names
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > settings.LIMITS.request_bytes:
            return show_refusal(request, TooLarge(limit=settings.LIMITS.request_bytes))
        if "\x00" in request.path or any("\x00" in "".join(v) for _, v in request.GET.lists()):
            return show_refusal(request, Invalid("The address holds a NUL (null) character."))
        return self.get_response(request)

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        if isinstance(error, DATABASE_FAILURES):
            logger.error("The database failed: %s", error)
            error = Unavailable()
        return show_refusal(request, error) if isinstance(error, Refusal) else None


def _actor(request: Request) -> Actor:
    return Actor(request.user) if isinstance(request.user, User) else Actor()
