"""An agent's folder: sharing it, renaming it, and deleting it."""

import pytest

from config.provisioning.apply import apply
from config.provisioning.declarations import Declarations
from memory.models import Note, NoteChange
from memory.notes.learned import lines_of
from memory.notes.moving import create_folder
from memory.notes.review.settling import keep_change
from memory.notes.tree import Tree
from memory.notes.writing import write_note
from tests.memory.notes.steps import do, learn, seen_by, stored, write
from workspaces.actions.agents import create_agent
from workspaces.actor import SYSTEM
from workspaces.errors import Invalid

AGENTS = "/workspaces/acme/agents"


@pytest.fixture
def backend(cast):
    return cast.acme.agents.get(name="backend")


@pytest.fixture
def tester(cast):
    return create_agent(actor=SYSTEM, workspace=cast.acme, name="tester")


def change(person, agent, **body):
    return person.send("PATCH", f"{AGENTS}/{agent.pk}", body)


def owners(cast):
    return dict(cast.acme.agents.values_list("name", "shares_memory_with__name"))


def learned_in(cast, path):
    return [line.text for line in lines_of(cast.admin.actor, stored(path))]


def test_agents_read_each_others_folders_only_while_they_share(cast, backend, tester):
    write(cast.member, "Agents/backend/Habits")
    write(cast.member, "Agents/tester/Flaky")

    answer = change(cast.admin, tester, shares_memory_with="Backend")
    assert answer.json()["shares_memory_with"] == "backend"
    run = cast.member.start(agent="tester")
    assert seen_by(run) == {"Agents/backend/Habits", "Agents/tester/Flaky"}

    change(cast.admin, tester, role="tests")
    assert owners(cast)["tester"] == "backend"
    assert change(cast.admin, tester, shares_memory_with="").json()["shares_memory_with"] == ""
    assert seen_by(run) == {"Agents/tester/Flaky"}


def test_learned_lines_follow_their_agent_in_and_out(cast, tester):
    change(cast.admin, tester, shares_memory_with="backend")
    learn(cast, "Seed the clock.", agent="tester")
    assert learned_in(cast, "Agents/backend/web") == ["Seed the clock."]

    change(cast.admin, tester, shares_memory_with="")
    assert learned_in(cast, "Agents/tester/web") == ["Seed the clock."]
    assert learned_in(cast, "Agents/backend/web") == []


@pytest.mark.parametrize(
    ("name", "owner", "cause"),
    [
        ("docs", "docs", "with itself"),
        ("docs", "tester", "Choose backend instead"),
        ("backend", "docs", "must therefore keep its own"),
        ("backend", "tester", "must therefore keep its own"),
        ("docs", "spy", "no agent of that name"),
    ],
)
def test_no_chain_cycle_or_stranger(cast, tester, name, owner, cause):
    create_agent(actor=SYSTEM, workspace=cast.acme, name="docs")
    create_agent(actor=SYSTEM, workspace=cast.rival.user.memberships.get().workspace, name="spy")
    change(cast.admin, tester, shares_memory_with="backend")
    agent = cast.acme.agents.get(name=name)

    answer = change(cast.admin, agent, shares_memory_with=owner, role="new")
    assert (answer.status_code, cause in answer.text) == (400, True)
    assert owners(cast) == {"backend": None, "docs": None, "tester": "backend"}
    assert not cast.acme.agents.filter(role="new")


def test_the_form_adds_a_sharer_and_shows_it(cast):
    cast.admin.pages.post("/w/acme/agents/", {"name": "tester", "shares_memory_with": "backend"})
    assert "shares memory with backend" in cast.member.read("/w/acme/agents/")
    page = cast.admin.read(f"/w/acme/agents/{cast.acme.agents.get(name='tester').pk}/")
    assert '<option value="backend" selected>' in page


def test_a_provision_file_may_name_them_in_any_order(cast):
    def provision(**shares):
        agents = [{"name": name, "shares_memory_with": owner} for name, owner in shares.items()]
        apply(Declarations.model_validate({"workspaces": [{"slug": "acme", "agents": agents}]}))

    provision(backend="tester", tester="")
    assert owners(cast) == {"backend": "tester", "tester": None}
    provision(tester="backend", backend="")
    assert owners(cast) == {"backend": None, "tester": "backend"}
    with pytest.raises(Invalid, match="Agent 'backend': tester shares memory"):
        provision(backend="tester")


@pytest.mark.parametrize("door", ["page", "api"])
def test_a_folder_follows_its_agents_name(cast, backend, door):
    write(cast.member, "Agents/backend/web", "Private.")
    write(cast.member, "Standards/Index", "See [[Agents/backend/web]].")
    do(create_folder, cast.member, path="Agents/backend/Later")
    do(write_note, cast.member.start(agent="backend"), path="Agents/backend/New", text="N")

    if door == "page":
        cast.admin.pages.post(f"/w/acme/agents/{backend.pk}/", {"name": "server"})
    else:
        change(cast.admin, backend, name="server")

    note = stored("Agents/server/web")
    assert (note.text, note.project, note.agent) == ("Private.", cast.web, backend)
    assert stored("Standards/Index").text == "See [[Agents/server/web]]."
    folders = Tree(cast.admin.actor, cast.acme).folders
    assert [f for f in folders if "Agents/" in f] == ["Agents/server", "Agents/server/Later"]
    keep_change(actor=cast.admin.actor, change=NoteChange.objects.get())
    assert stored("Agents/server/New").agent == backend


def test_an_owner_is_deleted_only_once_nobody_shares_with_it(cast, backend, tester):
    write(cast.member, "Agents/backend/Habits")
    write(cast.member, "Agents/backend/Tools")
    change(cast.admin, tester, shares_memory_with="backend")
    url = f"/w/acme/agents/{backend.pk}/delete/"

    page = cast.admin.read(url)
    assert "<strong>2 notes</strong>" in page
    assert "It cannot be deleted while" in page
    assert cast.admin.pages.post(url).status_code == 409

    change(cast.admin, tester, shares_memory_with="")
    assert cast.admin.pages.post(url).status_code == 302
    assert not Note.objects.exists()
