"""No form, address or query string makes a page fail."""

from urllib.parse import urlsplit

import pytest

from tests.everywhere.answers import outcome
from tests.everywhere.database import all_rows, nothing_stored, undone
from tests.everywhere.routes import PAGES, route_at
from tests.everywhere.values import ODD_FILTERS

FORMS = [route for route in PAGES if route.method == "POST" and route.body]
READS = [route for route in PAGES if route.method == "GET"]

ODD_VALUES = ["", "a\x00b", "9" * 5_000, "İß😀<%_\\'\u202e\n://[", b"\xed\xa0\x80"]
ODD_WORDS = "%22%28%2A%5C%ED%A0%80"
ODD_DATES = ["0001-01-01", "9999-12-31", "9999-12-31T23:59-23:00"]
ODD_QUERIES = [
    "page=0",
    f"page={2**31 - 1}&next=%0D%0A//[&results=x&q={ODD_WORDS}&task={ODD_WORDS}",
    "kind=x&status=x&outcome=x&pull_request=1e999&only=x&agent=1e999&harness=x&seq=-1",
    f"q={'x' * 2_000}&task={'x' * 2_000}&page={'9' * 5_000}&seq={'9' * 40}&agent={'9' * 40}",
    "q=a%00b",
]
FILTERS = {
    "GET /w/{workspace}/history/": ["project&member", "archived"],
    "GET /w/{workspace}/search/?q=needle": ["tool&person", "project", "since", "until"],
    "GET /p/{project}/sessions/lookup/?q=src/cart.py": ["q"],
    "GET /w/{workspace}/usage/": ["period", "project&person&agent&model", "by"],
    "GET /w/{workspace}/usage/export.csv": ["period"],
    "GET /p/{project}/tasks/": ["q", "state"],
    "GET /p/{project}/pulls/": ["q", "state"],
}


def visitor_of(world, route):
    """Those who have no account yet get the longer forms."""
    return (
        "anonymous" if world.first(route).allows("anonymous", route.needs) else world.insider(route)
    )


@pytest.mark.parametrize("route", FORMS, ids=str)
def test_a_form_takes_an_odd_value_in_any_field_or_stores_nothing(world, route):
    visitor, before = visitor_of(world, route), all_rows()
    for name in route.body:
        for value in ODD_VALUES + (ODD_DATES if name in ("expires_at", "as_of") else []):
            with undone():
                response = world.call(visitor, route, body=route.body | {name: value})
                is_refused = response.status_code >= 400 or 'aria-invalid="true"' in response.text
                assert response.status_code < 500, (name, value)
                assert not is_refused or all_rows() == before, (name, value)


@pytest.mark.parametrize("route", FORMS, ids=str)
def test_a_body_that_is_no_form_stores_nothing(world, route):
    with nothing_stored():
        for kind, body in [
            ("application/json", b'{"text": "Hello"}'),
            ("multipart/form-data", b"no boundary"),
            ("application/x-www-form-urlencoded", b"a=1&" * 2_000),
        ]:
            response = world.call(visitor_of(world, route), route, body=body, CONTENT_TYPE=kind)
            assert response.status_code < 500, kind


@pytest.mark.parametrize("route", READS, ids=str)
def test_a_page_survives_an_odd_query(world, route):
    for query in ODD_QUERIES:
        assert world.send(route, query=query).status_code < 500, query


@pytest.mark.parametrize("line", FILTERS)
def test_a_page_survives_odd_values_in_its_own_filters(world, line):
    """Those that take any text go together. The others go alone, since a refusal ends the trial."""
    for names in FILTERS[line]:
        for value in ODD_FILTERS:
            query = "&".join(f"{name}={value}" for name in names.split("&"))
            assert world.call("admin", route_at(line), query=query).status_code in (200, 400), query


@pytest.mark.parametrize("route", [route for route in PAGES if route.names], ids=str)
def test_a_malformed_id_is_not_found(world, route):
    name = route.names[-1]
    parent = "acme/" if name == "project" else ""

    for wrong in ("9" * 40, "%F0%9F%98%80%ED%A0%80"):
        assert outcome(world.send(route, {name: parent + wrong})) == 404


@pytest.mark.parametrize("line", ["POST /runs/{run}/stop/", "POST /accounts/login/"])
@pytest.mark.parametrize("target", ["//example.com", "/\\example.com", "/\r\nexample.com", "//["])
def test_a_form_returns_only_to_a_page_of_ours(world, line, target):
    route = route_at(line)

    response = world.call(visitor_of(world, route), route, body=route.body | {"next": target})

    assert response.status_code == 302
    assert urlsplit(response["Location"].replace("\\", "/")).netloc == ""


def test_no_form_is_taken_without_its_csrf_token(world, monkeypatch):
    monkeypatch.setattr(world.client.handler, "enforce_csrf_checks", True)

    with nothing_stored():
        for route in (route for route in PAGES if route.method == "POST"):
            assert outcome(world.send(route)) == 403, route
