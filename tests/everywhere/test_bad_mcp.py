"""/mcp, with messages, addresses and arguments that make no sense."""

import json

import pytest

from tests.connector_calls import rpc
from tests.everywhere.answers import assert_refused, tool_error
from tests.everywhere.database import nothing_stored, undone
from tests.everywhere.routes import SANDBOX_TOOLS, TOOLS
from tests.everywhere.schema import body_shape
from tests.everywhere.values import (
    BROKEN_BODIES,
    MALFORMED_IDS,
    extreme_values,
    trials,
    wrong_values,
)

REMEMBER = TOOLS[0]
WITH_ARGUMENTS = [route for route in TOOLS + SANDBOX_TOOLS if route.body]
WRONG_MESSAGES = [
    {},
    [rpc("ping")],
    rpc("no/such/method"),
    rpc("initialize", protocolVersion=7),
    rpc("tools/call"),
    rpc("tools/call", name="forget"),
    rpc("tools/call", name=["remember"]),
    rpc("tools/call", name="remember", arguments=["x"]),
    rpc("tools/call", name="a\ud800b"),
    rpc("ping") | {"jsonrpc": "1.0"},
]
ERAS = [{}, {"HTTP_MCP_PROTOCOL_VERSION": "2026-07-28"}]


@pytest.mark.parametrize("era", ERAS, ids=["handshake", "modern"])
def test_what_is_no_call_gets_a_protocol_error(world, era):
    bodies = [body for body, _ in BROKEN_BODIES] + [json.dumps(m) for m in WRONG_MESSAGES]

    with nothing_stored():
        for body in bodies:
            response = world.call("member", REMEMBER, body=body, **era)
            assert response.status_code < 500, body[:80]
            assert -32700 <= response.json()["error"]["code"] <= -32000, body[:80]


@pytest.mark.parametrize(
    "header",
    [
        {"CONTENT_TYPE": "text/plain"},
        {"CONTENT_TYPE": "application/x-www-form-urlencoded"},
        {"CONTENT_TYPE": "multipart/form-data; boundary=x"},
        {"HTTP_MCP_PROTOCOL_VERSION": "1999-01-01"},
        {"HTTP_MCP_PROTOCOL_VERSION": "\xff"},
    ],
    ids=str,
)
def test_a_wrong_header_is_refused(world, header):
    with nothing_stored():
        assert 400 <= world.call("member", REMEMBER, **header).status_code < 500


def test_a_body_past_the_limit_is_refused(world, limits):
    limits(request_bytes=2**20)

    assert_refused(world.call("member", REMEMBER, body={"text": "x" * 2**20}), 413, naming="1 MB")


def test_a_malformed_project_is_refused(world):
    def call(project):
        return world.call("member", REMEMBER, {"project": project})

    with nothing_stored():
        for wrong in MALFORMED_IDS:
            assert_refused(call(f"acme/{wrong}"), 404, naming="project", sent=wrong)
        for wrong in ("", "acme", "acme/"):
            assert_refused(call(wrong), 400, naming="WORKSPACE/PROJECT", sent=wrong)
        assert_refused(call("acme/a%00b"), 400, naming="NUL")


@pytest.mark.parametrize("route", WITH_ARGUMENTS, ids=str)
def test_a_wrong_argument_is_a_tool_error_that_names_it(world, route):
    with nothing_stored():
        for place, value, body in trials(route, wrong_values):
            response = world.send(route, body=body)
            if value in ("a\ud800b", {"a\ud800b": {}}):  # the SDK may turn these away itself
                assert "error" in response.json() or tool_error(response), place
            else:
                assert place in (tool_error(response) or ""), (place, value)


@pytest.mark.parametrize("route", WITH_ARGUMENTS, ids=str)
def test_a_required_argument_is_asked_for_by_name(world, route):
    with nothing_stored():
        for name in body_shape(route)["required"]:
            without = {key: value for key, value in route.body.items() if key != name}
            for body in (without, without | {name: None}):
                assert name in tool_error(world.send(route, body=body))


@pytest.mark.parametrize("route", WITH_ARGUMENTS, ids=str)
def test_an_extreme_argument_is_taken_or_is_a_tool_error(world, route):
    for place, _, body in trials(route, extreme_values):
        with undone():
            assert "result" in world.send(route, body=body).json(), place


@pytest.mark.parametrize("route", TOOLS + SANDBOX_TOOLS, ids=str)
def test_an_unknown_argument_is_ignored_whatever_its_name(world, route):
    body = route.body | dict.fromkeys(["actor", "project", "caller", "private", ""], "x")

    assert tool_error(world.send(route, body=body)) is False
