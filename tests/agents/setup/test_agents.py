import sys

from tests.cast import MADE_UP_KEY
from workspaces.actions.agents import update_agent
from workspaces.actor import SYSTEM

AGENTS, PAGE = "/workspaces/acme/agents", "/w/acme/agents/"


def test_the_form_adds_an_agent_that_the_list_describes(cast):
    fields = {"name": "ada", "is_lead": "True", "harness": "gemini", "model": "flash-9"}
    cast.admin.pages.post(PAGE, fields | {"instructions": "Be brief.\r\nTest first.\r\n"})
    assert cast.acme.agents.get(name="ada").instructions == "Be brief.\nTest first."
    page = cast.member.read(PAGE)
    assert all(text in page for text in (">Lead<", "Gemini CLI", "flash-9", "no harness"))


def test_the_form_says_which_presets_are_installed_and_what_they_need(cast, settings, monkeypatch):
    monkeypatch.setenv("PATH", "")
    settings.HARNESS_COMMANDS = {"claude": [sys.executable], "codex": ["/no/such/program"]}
    page = cast.admin.read(PAGE)
    assert "Installed. Needs the secret ANTHROPIC_API_KEY." in page
    assert "WATCHKEEP_HARNESS_CODEX names no program" in page
    assert "npm install -g @google/gemini-cli" in page


def test_a_new_lead_takes_over_unless_it_is_refused(cast, backend):
    cast.admin.patch(backend, {"lead": True})
    cast.admin.post(AGENTS, {"name": "BACKEND", "lead": True}, expect=400)
    assert cast.admin.list(AGENTS, "lead") == [True]
    cast.admin.post(AGENTS, {"name": "frontend", "lead": True}, expect=201)
    assert cast.admin.list(AGENTS, "lead") == [False, True]
    cast.admin.patch(backend, {"lead": True})
    assert cast.admin.list(AGENTS, "lead") == [True, False]


def test_a_command_stays_the_operators_until_a_person_changes_it(cast, agent_page):
    agent = cast.acme.agents.get()
    update_agent(actor=SYSTEM, agent=agent, command=["/opt/agent", "-c", "one\ntwo", ""])
    shown = cast.admin.pages.get(agent_page).context["form"]["command"].value()
    fields = {"name": "backend", "harness": "command", "command": shown.replace("\n", "\r\n")}
    cast.admin.pages.post(agent_page, fields | {"role": "api"})
    agent.refresh_from_db()
    assert (agent.role, agent.command_from_operator) == ("api", True)

    cast.admin.pages.post(agent_page, fields | {"command": "mine '--name=a b' $HOME;"})
    agent.refresh_from_db()
    assert agent.command == ["mine", "--name=a b", "$HOME;"]
    assert not agent.command_from_operator

    update_agent(actor=SYSTEM, agent=agent, command=agent.command)
    assert cast.acme.agents.get().command_from_operator


def test_a_preset_and_a_command_replace_each_other(cast, backend, agent_page):
    def program(**changes):
        agent = cast.admin.patch(backend, changes)
        return agent["harness"], agent["command"]

    assert program(harness="codex") == ("codex", [])
    assert program(command=["mine"]) == ("", ["mine"])
    cast.admin.pages.post(agent_page, {"name": "backend"})
    assert program() == ("", ["mine"])
    cast.admin.pages.post(agent_page, {"name": "backend", "harness": "none", "command": "mine"})
    assert program() == ("", [])


def test_bad_settings_are_refused(cast, backend, limits):
    limits(instruction_chars=60)
    for changes, said in [
        ({"harness": "other"}, "Must be one of"),
        ({"harness": "codex", "command": ["mine"]}, "not both"),
        ({"command": [""]}, "starts with its program"),
        ({"command": ["DEBUG=1", "mine"]}, "starts with its program"),
        ({"command": ["mine", MADE_UP_KEY]}, "looks like a secret"),
        ({"model": "one\ntwo"}, "one line"),
        ({"instructions": f"Use {MADE_UP_KEY}"}, "looks like a secret"),
        ({"instructions": "x" * 61}, "limit is 60"),
    ]:
        assert said in cast.admin.patch(backend, changes, expect=400)["error"]["message"]
    assert not cast.admin.get(backend)["startable"]


def test_a_refused_form_keeps_what_was_typed(cast):
    for harness, command, said in [
        ("command", "mine 'open", "No closing quotation"),
        ("command", "", "Give the command"),
        ("none", "mine", "Choose Another ACP command"),
    ]:
        fields = {"name": "ada", "harness": harness, "command": command, "instructions": "Be kind"}
        page = cast.admin.pages.post(PAGE, fields).text
        assert said in page
        assert "Be kind" in page


def test_members_read_agents_without_commands_and_only_admins_change_them(cast, backend):
    cast.admin.patch(backend, {"command": ["/opt/private/agent"]})
    for caller in (cast.member, cast.admin.agent):
        assert "command" not in caller.list(AGENTS)[0]
        assert "command" not in caller.get(backend)
        caller.post(AGENTS, {"name": "ada"}, expect=403)
        caller.patch(backend, {"role": "x"}, expect=403)
    assert "/opt/private" not in cast.member.read(PAGE)
    cast.outsider.get(AGENTS, expect=403)
    cast.rival.get(backend.replace("acme", "rival"), expect=404)
