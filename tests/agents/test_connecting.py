from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agents.machines import connecting
from tests.cast import WEB, Api
from tests.connector_calls import check_in
from tests.database import tables_holding
from workspaces.actions.members import set_member
from workspaces.actions.projects import update_project
from workspaces.actor import SYSTEM
from workspaces.models import Project, Workspace
from workspaces.roles import WorkspaceRole

REMOTE = "git@example.com:acme/web.git"


@pytest.fixture
def cast(cast):
    update_project(actor=SYSTEM, project=cast.web, remote=REMOTE)
    return cast


class Code(dict):
    def __init__(self, **fields):
        super().__init__(Api().post("/device/code", {"machine_name": "ada-laptop"} | fields))
        self.page = f"/connect/{self['user_code']}/"

    def answer(self, person, button, **fields):
        return person.pages.post(self.page, {button: "", **fields})

    def collect(self, *, expect):
        return Api().post("/device/token", {"device_code": self["device_code"]}, expect=expect)


def connect(api, *, expect=200, **fields):
    return api.post("/connections", {"machine_name": "ada-laptop"} | fields, expect=expect)


def join_rival(person):
    rival = Workspace.objects.get(slug="rival")
    set_member(actor=SYSTEM, workspace=rival, user=person.user, role=WorkspaceRole.MEMBER)


def test_an_approved_code_gives_an_agent_token_once(cast):
    code = Code(remote=REMOTE)
    code.collect(expect=202)
    page = cast.member.read(code.page)
    assert code["url"].endswith(code.page)
    assert all(word in page for word in (code["user_code"], "ada-laptop", "acme/web"))

    assert "Approved" in code.answer(cast.member, "approve").text
    connection = code.collect(expect=200)

    assert (connection["user"], connection["project"]) == ("member", "acme/web")
    assert Api(connection["token"]).remember("Use pnpm")["status"] == "candidate"
    assert tables_holding(connection["token"]) == tables_holding(code["device_code"]) == []
    assert code.collect(expect=404)["error"]["code"] == "code_expired"


def test_a_denied_code_gives_nothing_and_creates_nothing(cast):
    code = Code(project="acme/new")

    assert "Denied" in code.answer(cast.member, "deny").text

    assert code.collect(expect=403)["error"]["code"] == "denied"
    assert not Project.objects.filter(slug="new").exists()


@pytest.mark.parametrize("first", ["approve", "deny"])
def test_a_code_is_answered_only_once(cast, first):
    code = Code(remote=REMOTE)
    code.answer(cast.member, first)

    assert [code.answer(cast.admin, b).status_code for b in ("approve", "deny")] == [404, 404]


def test_a_code_expires_whether_or_not_it_was_approved(cast):
    waiting, approved = Code(remote=REMOTE), Code(remote=REMOTE)
    approved.answer(cast.member, "approve")

    with time_machine.travel(timezone.now() + timedelta(seconds=waiting["expires_in"] + 1)):
        assert waiting.answer(cast.member, "approve").status_code == 404
        for code in (waiting, approved):
            assert "watchkeep connect" in code.collect(expect=404)["error"]["message"]


def test_the_code_on_the_screen_collects_nothing(cast):
    code = Code(remote=REMOTE)
    code.answer(cast.member, "approve")

    Api().post("/device/token", {"device_code": code["user_code"]}, expect=404)


def test_only_so_many_codes_wait_at_once(cast, monkeypatch):
    monkeypatch.setattr(connecting, "MOST_WAITING", 1)
    Code(remote=REMOTE)

    Api().post("/device/code", {"machine_name": "m", "remote": REMOTE}, expect=409)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        Code(remote=REMOTE)


def test_a_person_with_two_workspaces_chooses_where_a_new_project_goes(cast):
    join_rival(cast.member)
    remote = "git@example.com:acme/shop.git"
    code = Code(remote=remote)

    assert connect(cast.member, remote=remote, expect=409)["error"]["code"] == "ambiguous"
    assert 'value="rival"' in cast.member.read(code.page)
    code.answer(cast.member, "approve", workspace="rival")
    assert code.collect(expect=200)["project"] == "rival/shop"


@pytest.mark.parametrize(
    "remote", [REMOTE, "https://example.com/acme/web", "ssh://git@Example.com:22/acme/web.git/"]
)
def test_every_clone_of_a_repository_is_one_project(cast, remote):
    for api in (cast.member, cast.member.agent, cast.outsider):
        assert connect(api, remote=remote)["project"] == "acme/web"


def test_repositories_of_one_name_are_different_private_projects(cast):
    remotes = ["a.example:clientA/shop", "a.example:clientB/shop", "b.example:clientB/shop"]

    made = [connect(cast.member, remote=remote)["project"] for remote in remotes * 2]

    assert made == ["acme/shop", "acme/clientb-shop", "acme/clientb-shop-2"] * 2
    cast.anonymous.get("/repos/acme/shop/runs", expect=404)


def test_a_folder_without_a_remote_is_bound_by_name(cast):
    for name in ("acme/api", "acme/notes", "acme/notes"):
        assert connect(cast.member, project=name)["project"] == name


def test_a_strangers_public_project_of_the_same_repository_is_not_joined(cast):
    update_project(actor=SYSTEM, project=cast.docs, remote="example.com:acme/docs")

    assert connect(cast.rival, remote="example.com:acme/docs")["project"] == "rival/docs"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Give a remote"),
        ({"project": "web"}, "WORKSPACE/PROJECT"),
        ({"remote": "web"}, "A remote looks like"),
        ({"remote": "/"}, "no repository"),
        ({"remote": "file://"}, "no repository"),
        ({"remote": "https://ada:hunter2@example.com/acme/web"}, "password"),
    ],
)
def test_what_names_no_repository_is_refused_with_the_cause(cast, fields, cause):
    for path in ("/connections", "/device/code"):
        refusal = cast.member.post(path, {"machine_name": "m"} | fields, expect=400)

        assert cause in refusal["error"]["message"]
        assert "hunter2" not in str(refusal)


def test_only_a_member_in_person_creates_a_project(cast):
    remote = "git@example.com:acme/shop.git"

    connect(cast.member.agent, remote=remote, expect=404)
    connect(cast.outsider, remote=remote, expect=403)
    connect(cast.outsider, project="acme/shop", expect=404)
    assert not Project.objects.filter(slug="shop").exists()


def test_a_member_gets_no_way_into_a_project_that_is_hidden_from_them(cast):
    update_project(actor=SYSTEM, project=cast.api, remote="example.com:acme/api")

    connect(cast.reader, project="acme/api", expect=400)
    connect(cast.reader, remote="example.com:acme/api", expect=400)
    cast.reader.get("/repos/acme/api/runs", expect=404)


def test_a_personal_token_is_traded_for_an_agent_token_and_an_agent_token_is_kept(cast):
    traded = Api(connect(cast.member, remote=REMOTE)["token"])

    assert traded.remember("Use pnpm")["status"] == "candidate"
    assert connect(traded, remote=REMOTE)["token"] is None
    assert "Connector on ada-laptop" in cast.member.read("/accounts/tokens/")


def test_a_traded_token_lives_no_longer_than_the_one_it_was_traded_for(cast):
    tomorrow = timezone.now() + timedelta(days=1)
    personal = Api(cast.member.new_token("personal", expires_at=tomorrow))
    traded = Api(connect(personal, remote=REMOTE)["token"])

    with time_machine.travel(tomorrow + timedelta(seconds=1)):
        check_in(traded, expect=401)


def test_a_token_gives_itself_up_and_no_other(cast):
    cast.member.agent.post("/token/revoke", expect=204)

    cast.member.agent.get(f"{WEB}/runs", expect=401)
    cast.member.get(f"{WEB}/runs", expect=200)
