import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from config import database
from tests.cast import Api
from workspaces.actor import Actor
from workspaces.models import JournalEntry, Project, User, Workspace
from workspaces.roles import ProjectRole

TEAM = """
[[workspaces]]
slug = "acme"
name = "Café Acme"
plan = "team"
memory_policy = "manual"
members = { owner = "admin", dev = "member" }

[[workspaces.projects]]
slug = "web"
remote = "git@example.com:acme/web.git"
grants = { contractor = "write" }

[[workspaces.agents]]
name = "backend"
command = ["opencode", "acp"]

[[tokens]]
name = "dev-laptop"
user = "dev"
kind = "agent"
"""


@pytest.fixture
def provision(db, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "migrate", lambda: None)  # the test database is migrated

    def run(content):
        file, out, err = tmp_path / "team.toml", StringIO(), StringIO()
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("provision", file, stdout=out, stderr=err)
        return json.loads(out.getvalue()), err.getvalue()

    return run


def test_a_file_makes_all_that_it_declares(provision):
    printed, links = provision(TEAM)

    acme, contractor = Workspace.objects.get(), User.objects.get(username="contractor")
    assert (acme.memory_policy, acme.subscription.plan.history_days) == ("manual", 365)
    assert acme.agents.get().command == ["opencode", "acp"]
    assert Actor(contractor).project_role(Project.objects.get()) == ProjectRole.WRITE
    assert not contractor.has_usable_password()
    assert links.count("/join/") == 3
    assert Api(printed["tokens"]["dev-laptop"]).start(agent="backend")["user"] == "dev"


def test_a_repeat_changes_nothing_and_prints_no_token(provision):
    provision(TEAM)
    changes = JournalEntry.objects.exclude(action="invitation.created")
    before = changes.count()

    assert provision(TEAM)[0] == {"tokens": {}}
    assert changes.count() == before


def test_a_changed_file_updates_what_it_names_and_leaves_the_rest(provision):
    provision(TEAM)
    provision("""
        [[workspaces]]
        slug = "acme"
        members = { owner = "member", dev = "admin" }
        projects = [{ slug = "web", public = true }]
    """)

    project = Project.objects.get()
    assert (project.public, project.remote_key) == (True, "example.com/acme/web")
    assert project.workspace.memberships.get(role=30).user.username == "dev"
    assert project.workspace.memory_policy == "manual"


def test_a_file_sets_the_memory_switches(provision):
    provision("""
        [[workspaces]]
        slug = "acme"
        memory_on = false
        captures_off = ["readme", "chat"]
        agents = [{ name = "backend", memory_on = false }]
    """)
    provision(TEAM)

    acme = Workspace.objects.get()
    assert (acme.memory_on, acme.captures_off) == (False, ["chat", "readme"])
    assert not acme.agents.get().memory_on


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read(provision, encoding):
    provision(TEAM.replace("\n", "\r\n").encode(encoding))

    assert Workspace.objects.get().name == "Café Acme"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEAM.encode("cp1252"), "Line 4 is not UTF-8"),
        (TEAM + "oops", "not valid TOML"),
        (TEAM.replace("remote", "remot"), "workspaces.#1.projects.#1.remot: Unknown key"),
        (TEAM.replace('"member"', '"boss"'), "members.dev: Input should be 'member'"),
        (TEAM.replace("plan", 'captures_off = ["chats"]\nplan'), "should be one of learned, "),
        (TEAM.replace('"team"', '"gold"'), "no plan 'gold'"),
        (TEAM.replace('"web"', '"My Web"'), "Project 'My Web': A short name has"),
        (TEAM.replace('"dev"', '"d e v"'), "User 'd e v'"),
        (TEAM + TEAM[TEAM.index("[[tokens]]") :], "2 tokens are named 'dev-laptop'"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause_and_changes_nothing(provision, content, cause):
    with pytest.raises(CommandError, match=cause):
        provision(content)

    assert not User.objects.exists()


STAFFED = """
[[workspaces]]
slug = "acme"
agents = [
    { name = "ada", lead = true, harness = "gemini", model = "flash", instructions = "Be brief. " },
    { name = "critic", role = "reviewer", command = ["critic", "--acp"] },
]

[[workspaces.projects]]
slug = "web"
base = "develop"
setup = "npm ci"
checks = ["make test"]
reviewer = "critic"
most_revisions = 0
"""


def test_agents_and_run_settings_are_declared_and_a_repeat_changes_nothing(provision):
    provision(STAFFED)
    ada, critic = Workspace.objects.get().agents.all()
    assert (ada.is_lead, ada.harness, ada.model) == (True, "gemini", "flash")
    assert (ada.instructions, critic.command_from_operator) == ("Be brief.", True)
    rules = Project.objects.get().run_settings
    assert (rules.base, rules.setup, rules.checks) == ("develop", "npm ci", ["make test"])
    assert (rules.reviewer, rules.most_revisions) == (critic, 0)
    entries = JournalEntry.objects.count()
    provision(STAFFED)
    assert JournalEntry.objects.count() == entries


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('role = "reviewer"', "lead = true", "Only one agent can lead"),
        ('role = "reviewer"', 'harness = "codex"', "not both"),
        ('"gemini"', '"other"', "one of claude, codex"),
        ('reviewer = "critic"', 'reviewer = "nobody"', "no agent of that name"),
        ("most_revisions = 0", "most_revisions = -1", "from 0 to 20"),
    ],
)
def test_wrong_staffing_is_refused(provision, right, wrong, said):
    with pytest.raises(CommandError, match=said):
        provision(STAFFED.replace(right, wrong))
