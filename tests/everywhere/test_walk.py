"""Every route, about everything in the world, as every caller."""

import re

import pytest

from billing.actions.plans import unsubscribe
from tests.everywhere.answers import LET_IN, SIGN_IN, appearance, assert_refused, outcome
from tests.everywhere.conformance import mismatches
from tests.everywhere.database import all_rows, nothing_stored, undone
from tests.everywhere.history import BEYOND_THE_PLAN
from tests.everywhere.rights import Right
from tests.everywhere.routes import API, MISSING, ROUTES, TOOLS, route_at
from tests.everywhere.routes.lines import SEE
from workspaces.actor import SYSTEM

NAMES_WHAT_IS_NEEDED = re.compile("role|membership|admin|owner|person|token|teammates|worker")
FIELDS_FOR_MEMBERS = re.compile('"(model|usage|cost_usd)":')
SHOWCASES = [
    "GET /accounts/tokens/",
    "GET /w/{workspace}/people/",
    "GET /w/{workspace}/machines/",
    "GET /w/{workspace}/usage/",
    "GET /p/{project}/sessions/",
    "GET /sessions/{session}/",
    "GET /runs/{run}/",
    "GET /api/v1/workspaces/{workspace}/memory/export.json",
    "GET /api/v1/repos/{project}/notebook/versions",
    "GET /api/v1/repos/{project}/context",
    "GET /api/v1/repos/{project}/repository",
    "GET /api/v1/repos/{project}/pulls/{pull}/reviews",
    "GET /api/v1/runs/{run}/plan",
    "GET /api/v1/runs/{run}/permissions",
    "GET /executions/{execution}/",
    "GET /p/{project}/tasks/{task}/",
    "GET /p/{project}/pulls/{pull}/",
    "GET /p/{project}/secrets/",
    "GET /p/{project}/settings/runs/",
    "GET /p/{project}/github/",
    "GET /w/{workspace}/agents/{agent}/",
    "GET /api/v1/workspaces/{workspace}/notes",
    "GET /api/v1/workspaces/{workspace}/note-versions/{note}",
    "GET /api/v1/workspaces/{workspace}/note-folders",
    "GET /api/v1/workspaces/{workspace}/note-changes",
]


def expected(route, thing, caller):
    if route.admits(thing, caller):
        return LET_IN
    if caller == "anonymous" and not route.is_api:
        return SIGN_IN
    if caller == "anonymous" and route.method != "GET":
        return 401
    return 403 if route.shows_child(thing, caller) else 404


def visits(world, route, *, allowed):
    return [
        (thing, caller)
        for thing in world.subjects_of(route)
        for caller in route.callers
        if route.admits(thing, caller) == allowed
    ]


def each_once(visits):
    """Every thing and every caller, but not every pair: writes that succeed are the slow part."""
    unmet = {each for thing, caller in visits for each in (thing.name, caller)}
    while unmet:
        thing, caller = max(visits, key=lambda visit: len({visit[0].name, visit[1]} & unmet))
        unmet -= {thing.name, caller}
        yield thing, caller


def each_case_once(visits):
    """Every thing, and every way in which each caller stands to one."""
    met = set()
    for thing, caller in visits:
        if not (case := {thing.name, (caller, thing.standing_of(caller))}) <= met:
            met |= case
            yield thing, caller


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_those_with_the_right_are_let_in_and_shown_only_their_share(world, route):
    before, stored = all_rows(), False
    allowed = visits(world, route, allowed=True)
    for thing, caller in allowed if route.only_reads else each_once(allowed):
        with undone():
            response = world.call(caller, route, thing.ids)
            stored = stored or (route.method != "GET" and all_rows() != before)

        assert outcome(response) == LET_IN, (caller, thing.name)
        assert route not in API or not mismatches(route, response), (caller, thing.name)
        if route in API and not thing.allows(caller, Right.MEMBERSHIP):
            assert not FIELDS_FOR_MEMBERS.search(response.text), (caller, thing.name)
        mcp_of = thing.place if route.tool else None
        assert not world.leaks(response.text, caller, route=route, mcp_of=mcp_of), (
            caller,
            thing.name,
        )

    # Or else the refusals below would prove nothing by storing nothing.
    assert stored == (route.method != "GET" and not route.inert)


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_the_rest_are_refused_and_cannot_tell_hidden_from_missing(world, route):
    missing, refused = {}, visits(world, route, allowed=False)
    is_plain_read = route.only_reads and route.needs == SEE
    with nothing_stored():
        for thing, caller in refused if is_plain_read else each_case_once(refused):
            response, who = world.call(caller, route, thing.ids), (caller, thing.name)

            assert outcome(response) == expected(route, thing, caller), who
            assert not world.leaks(response.text, caller), who
            if thing.allows(caller):
                assert outcome(response) != 403 or NAMES_WHAT_IS_NEEDED.search(response.text)
                continue
            if caller not in missing:
                missing[caller] = appearance(world.call(caller, route, MISSING))
            assert appearance(response) == missing[caller], who


def test_every_marker_shows_to_someone_who_may_see_it(world):
    """A marker that no page holds could never be found to leak."""
    unsubscribe(actor=SYSTEM, workspace=world.cast.acme)  # which shows the oldest archive again
    unseen = {marker for marker, (_, needs) in world.markers.items() if needs != Right.NEVER}
    for caller in ("member", "rival", "admin"):
        for route in map(route_at, SHOWCASES):
            for thing in world.subjects_of(route):
                if unseen and (route.admits(thing, caller) or thing.name == BEYOND_THE_PLAN):
                    text = world.call(caller, route, thing.ids).text
                    unseen = {marker for marker in unseen if marker not in text}

    assert unseen == set()


def test_the_token_of_an_ended_run_can_only_report(world):
    world.runs["web run"].report(status="done")

    with nothing_stored():
        for route in API + TOOLS:
            if not route.path.endswith("/report"):
                assert_refused(world.call("run", route), 403, naming="only report", sent=route)


def test_a_revoked_token_opens_nothing(world):
    world.cast.member.user.tokens.update(revoked_at="2020-01-01T00:00Z")

    with nothing_stored():
        for route in API + TOOLS:
            assert_refused(world.call("member", route), 401, naming="revoked", sent=route)


def test_a_sign_in_does_not_open_the_api(world):
    for route in API + TOOLS:
        response = world.call("anonymous", route, HTTP_COOKIE=world.cookies["member"])

        assert outcome(response) == expected(route, world.first(route), "anonymous"), route
