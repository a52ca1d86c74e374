"""The table of routes is complete, so that no route goes untried."""

import pytest
from django.urls import URLResolver, get_resolver, resolve

from tests.connector_calls import Mcp
from tests.console.test_walk import ROUTES as CONSOLE
from tests.everywhere.database import nothing_stored
from tests.everywhere.routes import METRICS, MISSING, ROUTES, SOCKETS, TOOLS, WEBHOOK
from workspaces.live.routing import sockets

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PAGE_METHODS = ("GET", "POST", "DELETE")  # a page has one view, for which the others are alike
ONE_LINE_FOR_EACH_PATH = list({route.path: route for route in ROUTES}.values())


def served(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from served(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.name


def test_the_table_and_the_walk_of_the_console_know_every_route():
    lines = [*ROUTES, WEBHOOK, METRICS]
    paths = [route.path.format(**MISSING).partition("?")[0] for route in lines]
    known = {resolve(path).route for path in paths}
    routes = list(served(get_resolver().url_patterns))
    in_console = [str(name) for path, name in routes if path.startswith("admin/")]

    assert {path for path, _ in routes if not path.startswith("admin/")} == known
    assert sorted(in_console) == sorted(["login", *(route.name for route in CONSOLE)])


def test_the_table_knows_every_tool(world):
    assert Mcp(world.cast.member).tools().keys() == {route.tool for route in TOOLS}


def test_the_table_knows_every_socket():
    *routes, refuses_the_rest = sockets
    paths = [socket.path.format(**MISSING).removeprefix("/") for socket in SOCKETS]

    assert [route.name for route in routes if not any(map(route.resolve, paths))] == []
    assert refuses_the_rest.name == "live-nowhere"


@pytest.mark.parametrize("route", ONE_LINE_FOR_EACH_PATH, ids=lambda route: route.path)
def test_a_method_that_the_table_does_not_know_is_not_served(world, route):
    known = {line.method for line in ROUTES if line.path == route.path}
    methods = METHODS if route.is_api else PAGE_METHODS

    with nothing_stored():
        for method in (method for method in methods if method not in known):
            status = world.send(route, method=method).status_code

            # A page with a form takes whatever is no POST for a GET.
            is_a_form = not route.is_api and known == {"GET", "POST"}
            assert status == 405 or (is_a_form and status < 400), method
