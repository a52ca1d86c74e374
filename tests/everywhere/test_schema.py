"""The OpenAPI schema is valid and complete, which the tests of bad input rely on."""

from io import StringIO

from django.core.management import call_command

from tests.cast import Api
from tests.everywhere.routes import API, WEBHOOK
from tests.everywhere.schema import body_shape, pattern_of


def test_the_schema_is_valid_and_free_of_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())


def test_the_schema_lists_every_route_of_the_api_with_its_refusal():
    listed = {
        (method.upper(), pattern_of(path))
        for path, methods in Api().get("/schema")["paths"].items()
        for method, operation in methods.items()
        if {"400", "404", "429", "503"} <= operation["responses"].keys()
    }

    assert listed == {(route.method, pattern_of(route.path)) for route in [*API, WEBHOOK]}


def test_the_schema_describes_every_body():
    for route in API:
        shape = body_shape(route) or {"properties": {}}

        assert route.body.keys() <= shape["properties"].keys(), route
