"""Every field of every body in the schema, with what does not belong there."""

import pytest

from tests.cast import MADE_UP_KEY
from tests.everywhere.answers import assert_refused
from tests.everywhere.calling import filled
from tests.everywhere.database import nothing_stored, undone
from tests.everywhere.routes import API, MISSING, route_at
from tests.everywhere.schema import body_shape
from tests.everywhere.values import extreme_values, trials, wrong_values

WITH_A_BODY = [route for route in API if route.body]


@pytest.mark.parametrize("route", WITH_A_BODY, ids=str)
def test_a_wrong_value_is_refused_by_its_place_and_nothing_is_stored(world, route):
    with nothing_stored():
        for place, value, body in trials(route, wrong_values):
            if not place.startswith("learned["):
                response = world.send(route, body=body)
                assert_refused(response, 400, naming=place, sent={place: value})


def test_a_wrong_learned_item_fails_only_itself(world):
    report = route_at("POST /api/v1/runs/{run}/report")
    wrong = [
        body["learned"][1]
        for place, _, body in trials(report, wrong_values)
        if place.startswith("learned[")
    ]

    for item in [None, *wrong]:
        good, bad = world.runs["web run"].report(learned=[{"text": "fine"}, item])["learned"]
        assert "id" in good
        assert bad.get("error", {}).get("message"), item


@pytest.mark.parametrize("route", WITH_A_BODY, ids=str)
def test_a_required_field_is_asked_for_by_name(world, route):
    with nothing_stored():
        for name in body_shape(route).get("required", []):
            without = {key: value for key, value in route.body.items() if key != name}
            for body in (without, without | {name: None}):
                response = world.send(route, body=body or "{}")
                assert_refused(response, 400, naming=name, sent=body)


@pytest.mark.parametrize("route", WITH_A_BODY, ids=str)
def test_an_extreme_value_is_stored_or_refused(world, route):
    for place, value, body in trials(route, extreme_values):
        with undone():
            assert world.send(route, body=body).status_code < 500, (
                place,
                value,
            )


@pytest.mark.parametrize("route", WITH_A_BODY, ids=str)
def test_an_unknown_field_is_ignored_whatever_its_name(world, route):
    body = route.body | dict.fromkeys(["actor", "a\x00b", "a\ud800b", ""], "x")

    assert world.send(route, body=body).status_code in (200, 201, 202, 204)


START = {"kind": "plan", "prompt": "Go", "pull_request": 9, "task": "WEB-9"}
SELECTION = {"verdict": "stale", "ids": ["{memory}", MISSING["memory"]]}
REVIEW = {"verdict": "request_changes", "text": "Add a test."}
LONG = "word " * 1_000


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/repos/acme/web/runs", START | {"agent": "nobody"}, 400, "agent"),
        ("POST", "/repos/acme/web/runs", START | {"session": "no-id"}, 404, "session"),
        ("POST", "/repos/acme/web/runs", START | {"session": "{session}"}, 409, "pull request"),
        ("POST", "/repos/acme/web/runs", START | {"task": "no key"}, 400, "task"),
        ("POST", "/repos/acme/web/memory", {"text": " "}, 400, "empty"),
        ("POST", "/repos/acme/web/memory", {"text": LONG}, 400, "1,000"),
        ("POST", "/workspaces/acme/memory", {"text": "Hi", "scope": "project"}, 400, "scope"),
        ("PATCH", "/memories/{memory}", {"pinned": True, "text": MADE_UP_KEY}, 400, "secret"),
        ("POST", "/memories/{memory}/review", {"verdict": "stale", "text": LONG}, 400, "1,000"),
        ("POST", "/runs/{run}/messages", {"text": LONG}, 400, "4,000"),
        (
            "POST",
            "/memories/{memory}/review",
            {"verdict": "stale", "replaces": "{memory}"},
            400,
            "keep",
        ),
        ("POST", "/workspaces/acme/memory/review", SELECTION, 404, "memory"),
        ("POST", "/repos/acme/web/pulls/9/reviews", REVIEW | {"agent": "nobody"}, 400, "agent"),
        ("PUT", "/repos/acme/web/context", {"stack": "Go", "uses": ["nothing"]}, 400, "uses"),
        ("PUT", "/repos/acme/web/context", {"stack": "Go", "owners": MADE_UP_KEY}, 400, "secret"),
        ("PUT", "/repos/acme/web/notebook", {"text": "New", "version": 1}, 409, "version"),
        ("POST", "/sessions/{session}/entries/1/notebook", {"text": "word " * 1_198}, 409, "6,000"),
        ("PATCH", "/decisions/{decision}", {"title": "New", "decision": LONG}, 400, "750"),
        ("PUT", "/repos/acme/web/pulls/0", {"state": "ready"}, 400, "number"),
    ],
)
def test_a_refusal_that_comes_late_takes_back_what_came_before(
    world, method, path, body, status, cause
):
    ids = (
        world.things["run"][0].ids | world.things["memory"][0].ids | world.things["decision"][0].ids
    )
    body = {name: filled(value, ids) for name, value in body.items()}

    with nothing_stored():
        response = world.cast.member.send(method, path.format(**ids), body)

    assert_refused(response, status, naming=cause)
