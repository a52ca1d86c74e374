"""Requests that Schemathesis makes from the schema get only answers that the schema describes."""

import os
import socket
import subprocess

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.bad_input.operations import answer_to, page_named_in, plain_case, ways_into
from tests.cast import Api
from tests.everywhere.database import undone
from tests.everywhere.routes import API, WEBHOOK
from tests.everywhere.schema import pattern_of

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "4"))
IS_LONG = "SCHEMATHESIS_EXAMPLES" in os.environ
SEED = int(os.environ.get("SCHEMATHESIS_SEED", "0"))
NAMES = sorted({f"{route.method} {pattern_of(route.path)}" for route in [*API, WEBHOOK]})
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def operations():
    schema = schemathesis.openapi.from_dict(Api().get("/schema"))
    found = (result.ok() for result in schema.get_all_operations())
    return {f"{each.method.upper()} {pattern_of(each.path)}": each for each in found}


@pytest.fixture(autouse=True)
def nothing_is_contacted(monkeypatch):
    """A generated address is never looked up, called, or handed to git."""

    def refuse(*arguments, **options):
        pytest.fail(f"A request reached out to {arguments}.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(subprocess.Popen, "__init__", refuse)


@st.composite
def cases(draw, operation, way):
    """Generated values seldom name a real row, so most go among those of a good request."""
    real = dict(way.path_parameters)
    if real and draw(st.integers(0, 4)) == 4:
        real.popitem()
    case = draw(operation.as_strategy(draw(st.sampled_from(GenerationMode)), path_parameters=real))
    if draw(st.booleans()):
        case.query = way.query | _some(draw, case.query or {})
        if isinstance(case.body, dict):
            case.body = way.body | _some(draw, case.body)
        elif way.zip:
            case.body = way.zip
    return case


def _some(draw, values):
    return {name: value for name, value in values.items() if draw(st.booleans())}


@pytest.mark.parametrize("name", NAMES)
def test_every_answer_is_described(world, operations, name, record_property):
    operation, statuses = operations[name], []

    def status_of(case, way):
        with undone():
            response = answer_to(case, way=way, world=world)
            case.validate_response(response, checks=CHECKS)
            if IS_LONG and case.method != "GET" and (page := page_named_in(response)):
                assert world.client.get(page, HTTP_COOKIE=world.cookies["member"]).status_code < 500
        return response.status_code

    ways = ways_into(operation, world)
    way = next((way for way in ways if status_of(plain_case(operation, way), way) < 300), None)
    assert way, "Nothing in the world lets it succeed."

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases(operation, way))
    def check_generated(case):
        statuses.append(status_of(case, way))

    check_generated()
    record_property("statuses", statuses)
