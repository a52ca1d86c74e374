"""An id from elsewhere, under a parent of one's own, is as good as a missing one."""

import pytest

from tests.everywhere.answers import appearance, outcome
from tests.everywhere.database import nothing_stored, undone
from tests.everywhere.routes import MISSING, ROUTES, route_at

WITH_A_CHILD = [route for route in ROUTES if len(route.names) > 1 and not route.makes_child]
NUMBERED_IN_PARENT = {"seq"}  # every session has an entry 1
START = {"kind": "implement", "prompt": "Go", "pull_request": 9, "task": "WEB-9"}


@pytest.mark.parametrize("route", WITH_A_CHILD, ids=str)
def test_a_child_in_a_path_is_looked_up_inside_its_parent(world, route):
    child = route.names[1]
    first, *elsewhere = world.subjects_of(route)

    with nothing_stored():
        missing = world.call("admin", route, {child: MISSING[child]})
        assert outcome(missing) == 404
        for other in (each for each in elsewhere if child not in NUMBERED_IN_PARENT):
            if other.ids[child] != first.ids[child]:  # projects share their linked accounts
                stray = world.call("admin", route, {child: other.ids[child]})
                assert appearance(stray) == appearance(missing), other.name


@pytest.mark.parametrize(
    "route", [r for r in WITH_A_CHILD if r.names[1] in ("secret", "variable")], ids=str
)
def test_a_variable_is_not_reached_from_the_scope_above_or_below(world, route):
    other, child = "acme" if route.names[0] == "project" else "acme/web", route.names[1]

    with nothing_stored():
        assert outcome(world.call("admin", route, {child: world.named(other).ids[child]})) == 404


def test_a_pull_request_number_means_another_one_in_another_project(world):
    api = world.things["project"][1]
    path = f"/repos/acme/api/pulls/{api.ids['pull']}"
    before = world.cast.admin.get(path)

    world.call(
        "admin", route_at("PUT /api/v1/repos/{project}/pulls/{pull}"), {"pull": api.ids["pull"]}
    )

    assert world.cast.admin.get(path) == before


@pytest.mark.parametrize("run", ["private run", "api run", "docs run", "rival run"])
def test_a_run_joins_only_a_session_of_its_project_that_its_person_sees(world, run):
    def start_in(session):
        body = START | {"session": session}
        return appearance(world.cast.admin.send("POST", "/repos/acme/web/runs", body))

    with nothing_stored():
        assert start_in(world.runs[run]["session"]) == start_in(MISSING["session"])


def test_a_run_takes_no_agent_of_another_workspace(world):
    def start_as(agent):
        body = START | {"agent": agent}
        return appearance(world.cast.admin.send("POST", "/repos/acme/web/runs", body))

    with nothing_stored():
        assert start_as("rival-agent") == start_as("nobody")


@pytest.mark.parametrize("run", ["outside run", "private run", "api run", "rival run"])
def test_a_run_confirms_no_message_of_another_run(world, run):
    other = world.runs[run]
    messages = other.api.list(f"{other.path}/messages")

    world.runs["web run"].report(delivered=[message["id"] for message in messages])

    assert other.api.list(f"{other.path}/messages") == messages
    assert [message["state"] for message in messages] == ["queued"]


def test_a_grant_goes_to_no_member_of_another_workspace(world):
    route = route_at("POST /p/{project}/access/add/")

    with nothing_stored():
        stray = world.call("admin", route, {"user": world.cast.rival.user.pk})
        missing = world.call("admin", route, {"user": MISSING["user"]})

    assert outcome(stray) == 400
    assert appearance(stray) == appearance(missing)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("runs", START | {"idempotency_key": "same"}),
        ("sessions", {"key": "same", "entries": []}),
    ],
)
def test_a_key_of_another_person_or_project_finds_nothing(world, path, body):
    cast = world.cast
    cast.member.post(f"/repos/acme/web/{path}", body, expect=201)

    for person, project in [
        (cast.outsider, "acme/web"),
        (cast.member, "acme/api"),
        (cast.rival, "rival/web"),
    ]:
        with undone():
            person.post(f"/repos/{project}/{path}", body, expect=201)


def test_a_request_id_of_another_project_changes_no_cost_there(world):
    item = {"key": "shared", "request_id": "req_1", "input": 10, "cost_usd": 1}
    web, rival = world.runs["web run"], world.runs["rival run"]
    web.report(usage=[item])
    before = world.cast.member.get(web.path)["usage"]

    rival.report(usage=[item | {"input": 999, "cost_usd": 999}])

    assert world.cast.member.get(web.path)["usage"] == before
