"""Shows a refusal as a page, or as JSON below /api/."""

import logging
import sys

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost
from django.db import InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django_htmx.http import reswap

from workspaces.api.errors import answers_in_json, error_body
from workspaces.errors import Forbidden, Invalid, NotFound, Refusal, Unavailable

HEADINGS = {403: "Not allowed", 404: "Not found", 500: "Something broke", 503: "Try again"}
DATABASE_FAILURES = (OperationalError, InternalError)

logger = logging.getLogger(__name__)


class Broken(Refusal):
    status = 500
    code = "server_error"


def show_refusal(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response: HttpResponse
    if answers_in_json(request.path):
        body = error_body(code=refusal.code, message=refusal.message)
        response = JsonResponse(body, status=refusal.status)
    elif "HX-Request" in request.headers:
        response = HttpResponse(refusal.message, "text/plain", status=refusal.status)
        reswap(response, "none")
    elif _signing_in_may_help(request, refusal):
        return redirect_to_login(request.get_full_path())
    else:
        # Without the request, the page needs no database.
        context = {"heading": HEADINGS.get(refusal.status, "That did not work"), "refusal": refusal}
        response = HttpResponse(render_to_string("error.html", context), status=refusal.status)
    if refusal.status == 503:
        response["Retry-After"] = "5"
    return response


def _signing_in_may_help(request: HttpRequest, refusal: Refusal) -> bool:
    """Visitors are sent to sign in for missing and hidden things alike."""
    return refusal.code in (NotFound.code, Forbidden.code) and not request.user.is_authenticated


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        host = request.headers.get("Host", "")
        logger.warning(
            "Refused a request for %.100r, which is not the host of WATCHKEEP_URL.", host
        )
        message = (
            "Watchkeep does not answer at this address. Its operator sets it in WATCHKEEP_URL."
        )
    else:
        message = "The request is malformed, or has too many fields."
    return show_refusal(request, Invalid(message))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is nothing at this address."
    if request.path.startswith("/api/") and request.path.endswith("/"):
        message += " API routes have no trailing slash."
    return show_refusal(request, NotFound(message, code="no_route"))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = f"The form could not be verified. Go back, reload and send it again. ({reason})"
    return show_refusal(request, Forbidden(message, code="stale_form"))


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), DATABASE_FAILURES):  # in middleware, as it reads the sign-in
        return show_refusal(request, Unavailable())
    return show_refusal(request, Broken("This is a fault in Watchkeep. The server's log has it."))
