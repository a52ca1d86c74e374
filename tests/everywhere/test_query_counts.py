"""Nothing that can be read makes more queries for 50 rows than for 2."""

from itertools import product
from unittest.mock import patch

import pytest
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.export import document
from tests.everywhere.answers import LET_IN, outcome
from tests.everywhere.crowd import add_rows
from tests.everywhere.database import undone
from tests.everywhere.routes import API, PAGES, TOOLS
from workspaces.models import Token

READS = [route for route in API + TOOLS + PAGES if route.only_reads]
CALLERS = ("admin", "outsider", "run")  # a member sees costs, and a run's reads are recorded


def measure(world):
    found = {}
    for route in READS:
        things = [world.first(route)]
        if str(route) == "GET /runs/{run}/":  # which has more parts for a managed run
            things.append(world.named("managed run"))
        for thing, caller in product(things, CALLERS):
            if caller in route.callers and thing.allows(caller, route.needs):
                Token.objects.update(last_used_at=timezone.now())  # or a call may note its use
                reset_queries()  # the log holds 9,000, and counts as empty once it is full
                with CaptureQueriesContext(connection) as queries:
                    response = world.call(caller, route, thing.ids)
                found.setdefault(str(route), {})[caller, thing.name] = (len(queries), response)
    return found


@pytest.fixture(scope="module")
def with_2_and_50(module_world, django_db_blocker):
    # An export streams in batches, each with its own queries. Here one batch holds the crowd.
    with django_db_blocker.unblock(), undone(), patch.object(document, "ROWS_AT_ONCE", 900):
        add_rows(module_world, range(2))
        few = measure(module_world)
        add_rows(module_world, range(2, 50))
        return few, measure(module_world)


@pytest.mark.django_db
@pytest.mark.parametrize("route", READS, ids=str)
def test_50_rows_take_as_many_queries_as_2(with_2_and_50, route):
    few, many = (measured[str(route)] for measured in with_2_and_50)

    for caller, (count, response) in many.items():
        assert outcome(response) == LET_IN, caller
        assert count == few[caller][0], caller
        if response.text.startswith('{"') and "results" in response.json():
            assert len(response.json()["results"]) >= 50, "The crowd does not fill this list."
