"""connect and disconnect against a real server."""

import json
import os
import re
import socket
import time
from types import SimpleNamespace

import pytest

from agents.connector.enrolment import enrolment_for
from agents.connector.setup import sign_in
from tests.agents.connector.setup.browser import Browser
from tests.cast import WEB
from tests.server import WATCHKEEP

SETTINGS = """\
{
  // Ada's own
  "hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "lint --key hunter2"}]}]},
  "apiKey": "hunter2"
}
"""


@pytest.fixture(autouse=True)
def in_a_repository(laptop):
    laptop.repository("web")
    laptop.write(".gemini/settings.json", SETTINGS)


@pytest.fixture(scope="module")
def browser(real_server):
    return Browser(password_link=real_server.password_links["dev"])


@pytest.fixture
def in_the_browser(browser, monkeypatch, capsys):
    """Call it with the button that the person presses, after the first poll."""

    def press(button):
        def submit():
            browser.submit(re.search(r"Open (\S+)", capsys.readouterr().out)[1], **{button: "1"})

        waits = iter([lambda: None, submit])
        clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: next(waits)())
        monkeypatch.setattr(sign_in, "time", clock)

    return press


def works(token, server):
    return server.api.with_token(token).send("GET", f"{WEB}/runs").status_code == 200


def test_connect_twice_then_disconnect_leaves_the_machine_as_it_was(laptop, connect):
    for name in ("claude", "codex"):
        laptop.install(name)
    before = laptop.snapshot()
    first, second = connect(), connect()
    assert (first.status, first.err) == (0, "")
    assert "Connected example.com/acme/web to acme/web as dev." in first.out
    assert "will change" not in second.out
    assert "accepts the token for acme/web" in laptop.watchkeep("doctor").out
    assert laptop.watchkeep("disconnect").status == 0
    assert laptop.snapshot() == before


def test_the_change_is_shown_without_the_files_other_secrets(connect):
    shown = connect().out
    assert "~/.gemini/settings.json\n" in shown
    assert f"  + BeforeTool: {WATCHKEEP} hook gemini\n" in shown
    assert f"  + MCP server: {WATCHKEEP} mcp\n" in shown
    assert "hunter2" not in shown


def test_only_harnesses_that_are_found_or_named_are_touched(laptop, connect):
    assert "/hooks" not in connect().out
    assert not (laptop.home / ".codex").exists()
    assert "/hooks" in connect("--harness", "codex").out
    assert "PreToolUse" in json.loads((laptop.home / ".codex/hooks.json").read_text())["hooks"]


def test_comments_that_would_silence_the_hooks_are_kept_and_warned_of(laptop, connect):
    path = laptop.write(".claude/settings.json", "{} // mine")
    assert "runs no hooks while ~/.claude/settings.json has comments" in connect().err
    assert path.read_text().endswith("// mine")


def test_only_an_agent_token_is_saved_and_only_its_owner_can_read_it(
    laptop, connect, real_server, saved_token
):
    shown = connect().out
    assert saved_token() != real_server.personal_token
    assert "wk_" not in shown
    holders = {
        path: mode & 0o777
        for path, (mode, content) in laptop.snapshot().items()
        if content and b"wk_" in content
    }
    assert holders == {laptop.home / ".watchkeep/config.json": 0o600}


def test_a_code_approved_in_the_browser_creates_the_project(laptop, real_server, in_the_browser):
    laptop.repository("shop", remote="https://ada:hunter2@example.com/acme/shop.git")
    in_the_browser("approve")
    assert laptop.watchkeep("connect", "--url", real_server.url, "--yes").status == 0
    assert laptop.watchkeep("runs").out == "acme/shop has no runs yet.\n"


def test_a_denied_code_changes_nothing(laptop, real_server, in_the_browser):
    in_the_browser("deny")
    before = laptop.snapshot()
    done = laptop.watchkeep("connect", "--url", real_server.url, "--yes")
    assert (done.status, "denied" in done.err) == (1, True)
    assert laptop.snapshot() == before


def test_a_second_repository_needs_no_sign_in(laptop, connect):
    connect()
    laptop.enter(laptop.home / "notes")
    assert laptop.watchkeep("connect", "--project", "acme/api", "--yes").status == 0
    assert enrolment_for(".").project == "acme/api"


def test_a_project_that_the_saved_token_cannot_create_goes_by_the_browser(
    laptop, connect, in_the_browser
):
    connect()
    laptop.repository("blog", remote="git@example.com:acme/blog.git")
    in_the_browser("approve")
    assert "to acme/blog as dev" in laptop.watchkeep("connect", "--yes").out


def test_a_revoked_token_is_replaced_by_the_browser(
    laptop, connect, real_server, saved_token, in_the_browser
):
    connect()
    real_server.api.with_token(saved_token()).post("/token/revoke")
    in_the_browser("approve")
    done = laptop.watchkeep("connect", "--yes")
    assert (done.status, done.err) == (0, "")
    assert works(saved_token(), real_server)


def test_repositories_of_one_name_become_two_projects(laptop, connect, saved):
    for client in ("clientA", "clientB"):
        laptop.repository(f"{client}/api", remote=f"git@example.com:{client}/api.git")
        connect()
    assert len({each["project"] for each in saved()["repositories"]}) == 2


def test_another_clone_is_the_same_enrolment(laptop, connect, saved):
    connect()
    laptop.enter(laptop.repository("again", remote="https://example.com/acme/web") / "src")
    connect()
    assert [each["project"] for each in saved()["repositories"]] == ["acme/web"]


def test_a_folder_with_no_remote_must_name_its_project(laptop, connect):
    laptop.repository("scratch/web", remote=None)
    assert "--project" in connect().err
    assert connect("--project", "acme/api").status == connect().status == 0
    assert enrolment_for(".").project == "acme/api"


def test_without_a_terminal_it_asks_for_yes_and_changes_nothing(laptop, real_server):
    before = laptop.snapshot()
    done = laptop.watchkeep("connect", "--url", real_server.url)
    assert (done.status, "--yes" in done.err) == (1, True)
    assert laptop.snapshot() == before


@pytest.mark.parametrize(("answers", "allowed"), [([""], None), (["y", ""], False), ("yy", True)])
def test_it_asks_before_the_change_and_about_messages(
    laptop, real_server, typing, saved, answers, allowed
):
    os.environ |= {"WATCHKEEP_URL": real_server.url, "WATCHKEEP_TOKEN": real_server.agent_token}
    typing(*answers)
    is_connected = laptop.watchkeep("connect").status == 0
    assert (saved()["allow_messages"] if is_connected else None) is allowed


def test_the_answer_about_messages_stands_until_a_flag_changes_it(connect, saved):
    answers = []
    for flags in ([], ["--allow-messages"], [], ["--no-messages"]):
        connect(*flags)
        answers.append(saved()["allow_messages"])
    assert answers == [False, True, True, False]


def test_it_says_how_to_change_the_answer_about_messages(connect):
    assert "watchkeep connect --allow-messages\n" in connect().out
    assert "watchkeep connect --no-messages\n" in connect("--allow-messages").out


def test_a_server_that_is_not_there_is_found_out_before_the_preview(laptop):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        os.environ["WATCHKEEP_URL"] = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        done = laptop.watchkeep("connect")
    assert (done.status, done.out) == (1, "")
    assert ("refused the connection" in done.err, "--url" in done.err) == (True, True)


def test_an_address_with_a_wrong_path_is_found_out_before_the_preview(laptop, real_server):
    done = laptop.watchkeep("connect", "--url", f"{real_server.url}/w/acme/fleet/")
    assert (done.status, done.out, "--url" in done.err) == (1, "", True)


def test_a_broken_settings_file_stops_everything(laptop, connect):
    laptop.install("claude")
    laptop.write(".codex/config.toml", "model = ")
    before = laptop.snapshot()
    done = connect()
    assert (done.status, "~/.codex/config.toml" in done.err) == (1, True)
    assert laptop.snapshot() == before


def test_a_wrong_token_changes_nothing(laptop, connect):
    before = laptop.snapshot()
    assert connect(token="wk_wrong").status == 1
    assert laptop.snapshot() == before


def test_tokens_that_connect_obtained_are_revoked_and_a_pasted_one_is_not(
    laptop, connect, real_server, saved_token
):
    tokens = []
    for _ in range(2):
        connect()
        tokens.append(saved_token())
    laptop.watchkeep("disconnect")
    connect(token=real_server.agent_token)
    laptop.watchkeep("disconnect")
    tokens += [real_server.agent_token, real_server.personal_token]
    assert [works(token, real_server) for token in tokens] == [False, False, True, True]


def test_the_hooks_stay_until_the_last_repository_is_disconnected(laptop, connect):
    settings = laptop.home / ".gemini/settings.json"
    connect()
    laptop.enter(laptop.home / "notes")
    connect("--project", "acme/api")
    assert laptop.watchkeep("disconnect").status == 0
    assert (enrolment_for(".").project, "watchkeep" in settings.read_text()) == ("", True)
    assert laptop.watchkeep("disconnect").status == 1
    assert laptop.watchkeep("disconnect", "--all").status == 0
    assert settings.read_text() == SETTINGS
    assert laptop.watchkeep("disconnect").out == "Nothing is connected.\n"


def test_disconnect_never_removes_a_servers_data(laptop, connect):
    key = laptop.write(".watchkeep/secret_key", "made up")
    connect()
    laptop.watchkeep("disconnect")
    assert (key.exists(), key.with_name("config.json").exists()) == (True, False)
