"""A note, a folder or a change of a hidden project is as good as a missing one, by every route."""

import pytest

from tests.everywhere.answers import appearance, outcome
from tests.everywhere.database import nothing_stored
from tests.everywhere.routes import MISSING, ROUTES

LINES = [
    (route, child)
    for route in ROUTES
    for child in ("note", "folder", "change")
    if child in route.names and not route.makes_child
]


def call(world, route, child, words):
    """As the member who only reads web."""
    thing = world.named(f"change in {words}" if child == "change" else f"note of {words}")
    return world.call("reader", route, {child: thing.ids[child]})


@pytest.mark.parametrize(("route", "child"), LINES, ids=str)
def test_what_is_in_a_hidden_project_is_missing(world, route, child):
    with nothing_stored():
        missing = world.call("reader", route, {child: MISSING[child]})
        assert appearance(call(world, route, child, "acme api")) == appearance(missing)


@pytest.mark.parametrize(
    ("route", "child"), [line for line in LINES if not line[0].only_reads], ids=str
)
def test_a_reader_of_a_project_changes_none_of_its_notes(world, route, child):
    with nothing_stored():
        response = call(world, route, child, "acme web")

    assert route.inert or "role" in response.text or outcome(response) == 403


@pytest.mark.parametrize(
    "route", [r for r in ROUTES if r.makes_child and "note" in r.names], ids=str
)
def test_a_hidden_note_is_not_written_over(world, route):
    with nothing_stored():
        assert call(world, route, "note", "acme api").status_code == 409
