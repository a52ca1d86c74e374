import json
import os
import sys
from datetime import timedelta

import pytest
from huey.contrib.djhuey import HUEY

from agents import sandbox
from agents.models import Trial
from agents.setup.trying import carry_out
from agents.worker.launching import run_folders
from tests import scripted_agent
from tests.cast import WEB
from tests.jobs import found_again
from workspaces.actions.agents import update_agent
from workspaces.actor import SYSTEM
from workspaces.text.masks import MARK

COMMAND = [sys.executable, scripted_agent.__file__]
VALUE = "blue heron wades"


@pytest.fixture
def tried(cast, backend, django_capture_on_commit_callbacks):
    """Press Test for the scripted agent, let its job run, and give the outcome."""
    if problem := sandbox.problem():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)
    update_agent(actor=SYSTEM, agent=cast.acme.agents.get(), command=COMMAND)

    def run(*acts, project=None, **script):
        value = json.dumps(script | {"rules": [{"acts": acts}]})
        cast.admin.call("PUT", "/workspaces/acme/variables/SCRIPT", {"value": value})
        HUEY.flush()
        with django_capture_on_commit_callbacks(execute=True):
            cast.admin.post(f"{backend}/test", {"project": project}, expect=202)
        carry_out(*HUEY.dequeue().args)  # the job itself would close the test's connection
        return cast.admin.get(f"{backend}/test")

    return run


@pytest.fixture
def queued(cast, backend):
    cast.admin.patch(backend, {"command": ["no-such-agent"]})
    cast.admin.post(f"{backend}/test", expect=202)
    return Trial.objects.get()


def test_a_test_tells_what_the_agent_is_and_masks_its_reply(cast, tried, backend, agent_page):
    cast.admin.call("PUT", f"{WEB}/variables/KEY", {"value": VALUE})
    cast.admin.patch(backend, {"model": "large"})
    acts = {"run": 'echo "<b>$KEY" $(ls -A)'}, {"echo": "result"}
    outcome = tried(*acts, project="web", steers=True, models=["small", "large"], key="KEY")
    assert (outcome["state"], outcome["reply"]) == ("done", f"<b>{MARK}")
    assert (outcome["model"], outcome["models_offered"]) == ("large", ["small", "large"])
    page = cast.admin.read(agent_page)
    assert f"{outcome['program']} {outcome['version']}" in page
    assert all(text in page for text in ("It works", "can be steered", "&lt;b&gt;"))
    assert "data-poll" not in page
    assert list(run_folders().iterdir()) == []

    cast.admin.patch(backend, {"model": "small"})
    assert "Changed since" in cast.admin.read(agent_page)


def test_a_preset_without_its_key_names_the_secret(cast, tried, backend, settings):
    settings.HARNESS_COMMANDS = {"claude": COMMAND}
    cast.admin.patch(backend, {"harness": "claude"})
    assert "Name the secret ANTHROPIC_API_KEY" in tried(key="ANTHROPIC_API_KEY")["problem"]


def test_a_preset_that_is_missing_says_how_to_install_it(cast, tried, backend, monkeypatch):
    monkeypatch.setenv("PATH", "")
    cast.admin.patch(backend, {"harness": "opencode"})
    assert "npm install -g opencode-ai" in tried()["problem"]


def test_the_last_words_of_a_crash_are_shown_masked(cast, tried):
    cast.admin.call("PUT", "/workspaces/acme/variables/KEY", {"value": VALUE})
    outcome = tried({"exit": 3, "stderr": f"Bad key {VALUE}"})
    assert (outcome["state"], outcome["steers"]) == ("failed", False)
    assert f"Bad key {MARK}" in outcome["problem"]


def test_an_agent_that_says_nothing_or_hangs_fails(tried, limits):
    assert "without a reply" in tried()["problem"]
    limits(test_seconds=1)
    assert "did not answer within 1 seconds" in tried({"sleep": 60})["problem"]


def test_a_persons_command_cannot_show_the_servers_files(cast, tried, backend, agent_page):
    cast.admin.patch(backend, {"command": [*COMMAND, "--mine"]})
    assert "No such file" in tried({"say": "ready"})["problem"]
    assert "WATCHKEEP_SANDBOX_PATHS" in cast.admin.read(agent_page)


def test_a_test_that_no_worker_takes_is_given_up(cast, queued, backend, agent_page):
    assert "data-poll" in cast.admin.read(agent_page)
    cast.admin.post(f"{backend}/test", expect=409)
    Trial.objects.update(queued_at=queued.queued_at - timedelta(minutes=4))
    carry_out(queued.pk)
    assert "No worker took the test" in cast.admin.read(agent_page)
    assert cast.admin.pages.post(f"{agent_page}test/", {"project": "web"}).status_code == 302
    assert cast.admin.get(f"{backend}/test")["state"] == "queued"


def test_a_test_whose_worker_died_says_so_and_is_not_started_again(cast, queued, backend):
    Trial.objects.update(started_at=queued.queued_at)
    carry_out(queued.pk)
    assert cast.admin.get(f"{backend}/test")["state"] == "running"
    Trial.objects.update(started_at=queued.queued_at - timedelta(minutes=2))
    assert "The worker ended" in cast.admin.get(f"{backend}/test")["problem"]


def test_only_admins_test_and_only_an_agent_with_a_harness(cast, backend, agent_page):
    assert cast.admin.post(f"{backend}/test", expect=409)["error"]["code"] == "no_harness"
    cast.admin.patch(backend, {"harness": "codex"})
    cast.admin.post(f"{backend}/test", {"project": "elsewhere"}, expect=404)
    for caller in (cast.member, cast.admin.agent):
        caller.post(f"{backend}/test", expect=403)
        caller.get(f"{backend}/test", expect=403)
    assert cast.member.pages.post(f"{agent_page}test/").status_code == 403
    assert not Trial.objects.exists()


def test_a_test_whose_job_was_lost_is_found_again_until_its_page_gives_up(queued):
    assert found_again(minutes=1) == [("try_agent", Trial.objects.get().pk)]
    assert found_again(minutes=4) == []
