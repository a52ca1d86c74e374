from django.http import HttpRequest, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from workspaces.actor import Actor


class Request(HttpRequest):
    """For annotations: a request as the middleware hands it to a page."""

    actor: Actor
    htmx: HtmxDetails


def back(request: HttpRequest, *, default: str) -> HttpResponseRedirect:
    """Return to the page that a form names in `next`."""
    return HttpResponseRedirect(if_ours(request.POST.get("next", ""), default=default))


def if_ours(target: str, *, default: str) -> str:
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
    return target if is_ours and target.isprintable() else default
