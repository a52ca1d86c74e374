"""Sends a request under the caps, and reads what it was told, whichever door it took."""

from django.contrib.messages import get_messages

from tests.bad_input.capped import capped
from tests.everywhere.answers import tool_error
from tests.everywhere.calling import encoded, filled


def send(world, route, *, body=None):
    """The body is made first, so that the caps are the server's alone."""
    ids = world.first(route).ids
    made, kind = encoded(route, {name: filled(value, ids) for name, value in route.body.items()})
    with capped():
        response = world.send(route, body=body or made, CONTENT_TYPE=kind)
    assert response.status_code < 500, route
    return response


def refusal_in(response):
    if response.status_code == 302:
        told = get_messages(response.wsgi_request)
        return " ".join(str(each) for each in told if each.level_tag == "warning")
    return response.text if response.status_code >= 400 else tool_error(response) or ""
