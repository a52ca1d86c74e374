import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator

from config.asgi import application
from sessions.actions.retention import set_hold
from sessions.models import Session
from tests.cast import API, DOCS
from workspaces.actions.members import remove_member, set_grant
from workspaces.actions.projects import update_project
from workspaces.actor import SYSTEM
from workspaces.live import consumers
from workspaces.roles import ProjectRole

USAGE = [{"key": "a", "model": "marker-model", "output": 10, "cost_usd": 12.34}]
CLOSED = "closed"


def heard(person, address, *, during, origin=b"http://localhost", patience=0.2):
    """What a person's socket receives while something happens."""
    cookie = person.pages.cookies.get("sessionid")
    headers = [(b"origin", origin), (b"cookie", f"sessionid={cookie and cookie.value}".encode())]

    async def listen():
        socket = WebsocketCommunicator(application, address, headers)
        if not (await socket.connect(timeout=10))[0]:
            return None
        await sync_to_async(during)()
        events = []
        while CLOSED not in events and not await socket.receive_nothing(timeout=patience):
            output = await socket.receive_output()
            events.append(json.loads(output["text"]) if "text" in output else CLOSED)
        await socket.disconnect(timeout=10)
        return events

    return async_to_sync(listen)()


@pytest.fixture
def cast(committed_cast):
    return committed_cast


def test_members_hear_a_step_with_its_cost_and_others_without(cast):
    run = cast.member.start(DOCS, model="marker-model")

    def step():
        run.report(steps=["Reading <b>"], usage=USAGE)

    for person in (cast.reader, cast.outsider, cast.rival, cast.anonymous):
        row = str(heard(person, "/live/acme/docs", during=step))
        assert "Reading &lt;b&gt;" in row
        assert ("marker-model" in row) == ("12.34" in row) == (person is cast.reader)


def test_the_fleet_hears_only_readable_projects(cast):
    def start():
        cast.member.start(API)

    assert heard(cast.admin, "/live/acme", during=start)
    assert heard(cast.reader, "/live/acme", during=start) == []


def test_only_participants_hear_of_a_private_run(cast):
    def work():
        cast.member.start(private=True).report(steps=["Reading"])

    assert "Reading" in str(heard(cast.member, "/live/acme/web", during=work))
    assert heard(cast.admin, "/live/acme/web", during=work) == []


@pytest.mark.parametrize(
    ("who", "address", "lose_access"),
    [
        (
            "member",
            "/live/acme",
            lambda c: remove_member(actor=SYSTEM, workspace=c.acme, user=c.member.user),
        ),
        (
            "outsider",
            "/live/acme/web",
            lambda c: set_grant(
                actor=SYSTEM, project=c.web, user=c.outsider.user, role=ProjectRole.NONE
            ),
        ),
        (
            "anonymous",
            "/live/acme/docs",
            lambda c: update_project(actor=SYSTEM, project=c.docs, public=False),
        ),
        ("member", "/live/acme/web", lambda c: c.member.pages.post("/accounts/logout/")),
    ],
)
def test_a_socket_closes_when_its_user_loses_access(cast, who, address, lose_access):
    def lose_then_work():
        lose_access(cast)
        cast.admin.start()
        cast.admin.start(DOCS)

    assert heard(getattr(cast, who), address, during=lose_then_work, patience=10) == [CLOSED]


def test_a_change_made_by_another_process_closes_the_socket_too(cast, monkeypatch):
    monkeypatch.setattr(consumers, "RECHECK_SECONDS", 0.05)
    unannounced = cast.web.grants.all().delete

    assert heard(cast.outsider, "/live/acme/web", during=unannounced, patience=10) == [CLOSED]


def test_a_former_member_goes_on_hearing_a_public_project_without_costs(cast):
    run = cast.admin.start(DOCS, model="marker-model")

    def leave_then_work():
        remove_member(actor=SYSTEM, workspace=cast.acme, user=cast.member.user)
        run.report(steps=["Reading"], usage=USAGE)

    events = heard(cast.member, "/live/acme/docs", during=leave_then_work)
    assert CLOSED not in events
    assert "marker-model" not in str(events)


def test_another_site_cannot_open_a_socket(cast):
    assert heard(cast.admin, "/live/acme", during=dict, origin=b"https://example.com") is None


def test_a_list_of_sessions_hears_of_a_hold(cast):
    session = Session.objects.get(pk=cast.member.record()["id"])

    def hold():
        set_hold(actor=cast.admin.actor, session=session, on_hold=True)

    [event] = heard(cast.reader, "/live/acme/web", during=hold)
    assert "sessions" in event["topics"]
