"""Stop, messages, secrets and failures of a run at work."""

import socket
import uuid

import pytest
from django.db import OperationalError

from agents.retention.erasing import erase_text
from agents.worker import dialogue
from agents.worker.launching import run_folders
from tests.agents.managed.rig import fresh, transcript
from tests.database import tables_holding
from tests.processes import processes_with
from tests.scripting import IMPLEMENTING, tool, writes
from tests.server import eventually
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM
from workspaces.roles import ProjectRole

PHRASE = "purple monkey dishwasher"  # no rule of the secret screen knows it


def says(rig, run, text):
    return rig.cast.member.post(f"/runs/{run.pk}/messages", {"text": text})


def until_it_runs(run, command):
    eventually(lambda: command in transcript(run))


def test_stop_leaves_no_process_keeps_what_was_pushed_and_holds_the_pull_request(rig):
    mark = f"stubborn-{uuid.uuid4()}"
    stubborn = f"setsid sh -c \"trap '' TERM INT HUP; while :; do sleep 1; done # {mark}\" & wait"
    rig.script(
        {
            IMPLEMENTING: [writes("first")],
            "was there anything": [{"run": f"echo > cart.txt; git commit -qam More; {stubborn}"}],
        }
    )
    run = rig.start()
    rig.work_aside()
    eventually(lambda: len(processes_with(mark)) >= 2)

    assert rig.cast.member.post(f"/runs/{run.pk}/stop")["state"] == "stopping"
    eventually(lambda: fresh(run).status == "stopped")
    assert processes_with(mark) == []
    rig.wait()
    pull = rig.pull()
    assert rig.repository.files(pull.branch) == {"cart.txt": "broken\n", "first": "fixed\n"}
    assert (rig.history(), pull.needs_you) == (["implement stopped"], True)
    assert not any(run_folders().iterdir())

    agent = rig.cast.member.agent
    assert rig.start("review", pull_request=1, by=agent, expect=409)["code"] == "needs_you"
    rig.start("review", pull_request=1)
    rig.work()
    assert (rig.pull().state, rig.pull().needs_you) == ("ready", False)


@pytest.mark.parametrize("steers", [True, False])
def test_a_message_arrives_in_mid_turn_or_when_the_turn_ends(rig, steers):
    pause = {"steered": 30} if steers else {"sleep": 1}
    acts = {"Answer member": [{"run": "true"}, pause], "A message in": [{"echo": "prompt"}]}
    rig.script(acts, steers=steers)
    run = rig.start("answer", prompt="Why is it slow?")
    says(rig, run, "Before it starts.")
    rig.work_aside()
    until_it_runs(run, "true")
    says(rig, run, "Look at the index.\n# Not a heading")
    rig.wait()

    assert (fresh(run).status, fresh(run).job.steers) == ("done", steers)
    assert "> Before it starts." in fresh(run).job.assignment
    assert transcript(run).count("> Look at the index.\n> # Not a heading") == 1
    assert [message.state for message in run.sent.all()] == ["delivered"] * 2


def test_a_secret_reaches_the_agent_and_nothing_that_is_stored(rig):
    rig.variable("PASSPHRASE", PHRASE, is_secret=True)
    rig.set(checks=['echo "got $PASSPHRASE"; false'], most_revisions=0)
    rig.script(
        {
            IMPLEMENTING: [
                {"run": 'echo "length ${#PASSPHRASE}: $PASSPHRASE"; touch a'},
                tool("remember", text=f"The phrase is {PHRASE}."),
                {"say": ["It is purple mon", "key dishwasher"]},
            ]
        }
    )
    run = rig.start()
    rig.work()
    assert rig.history() == ["implement done", "checks failed"]
    assert f"length {len(PHRASE)}" in transcript(run)
    assert not tables_holding(PHRASE)


def test_a_commit_with_a_secret_is_not_pushed(rig):
    rig.variable("PASSPHRASE", PHRASE, is_secret=True)
    rig.script({IMPLEMENTING: [{"run": 'echo "$PASSPHRASE" > .env'}]})
    run = rig.start()
    rig.work()
    assert (fresh(run).status, rig.repository.branches()) == ("failed", ["main"])
    assert "secret" in fresh(run).reason


def test_an_outsiders_run_gets_the_projects_secrets_alone_and_sees_no_data(rig, settings):
    rig.variable("OURS", "of the workspace", is_secret=True)
    rig.variable("THEIRS", "of the project", is_secret=True, project=rig.project)
    look = f'echo "${{#OURS}} and ${{#THEIRS}}"; cat {settings.DATA_DIR}/secret_key'
    rig.script({"Answer outsider": [{"run": look}]})
    run = rig.start("answer", prompt="What is there?", by=rig.cast.outsider)
    rig.work()
    assert "0 and 14" in transcript(run)
    assert "No such file" in transcript(run)


def test_an_agent_that_crashes_fails_with_its_last_words_and_its_work_is_kept(rig):
    rig.script({IMPLEMENTING: [writes("half"), {"exit": 3, "stderr": "out of memory"}]})
    run = rig.start()
    rig.work()
    assert rig.history() == ["implement failed"]
    assert "out of memory" in fresh(run).reason
    assert "half" in rig.repository.files(rig.pull().branch)
    assert (rig.pull().state, rig.pull().needs_you) == ("draft", True)


def test_a_run_that_passes_the_time_cap_fails(rig, limits):
    limits(run_minutes=0.02)
    rig.script({IMPLEMENTING: [{"run": "sleep 100"}]})
    run = rig.start()
    rig.work()
    assert "passed the limit" in fresh(run).reason


def test_a_run_is_stored_whole_while_the_server_is_away(rig, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.INTERNAL_URL = f"http://127.0.0.1:{closed.getsockname()[1]}"
        rig.script({"Answer member": [{"say": "Because of the index."}]})
        run = rig.start("answer", prompt="Why is it slow?")
        rig.work()
    assert (fresh(run).status, transcript(run).count("the index")) == ("done", 1)


def test_a_run_whose_person_has_lost_their_role_does_not_start(rig):
    run = rig.start()
    set_grant(actor=SYSTEM, project=rig.project, user=run.user, role=ProjectRole.READ)
    rig.work()
    assert (fresh(run).status, fresh(run).step_count) == ("failed", 0)
    assert "write role" in fresh(run).reason


def test_the_failure_of_an_unknown_model_names_no_model_to_a_non_member(rig):
    rig.script({}, models=["model-offered"])
    run = rig.start("chat", prompt="Hello", model="model-chosen")
    rig.work()
    page = rig.cast.outsider.read(f"/runs/{run.pk}/")
    assert "does not offer" in page
    assert not any(model in page for model in ("model-offered", "model-chosen"))


def test_erasing_a_leaked_string_reaches_all_that_a_run_left(rig):
    rig.project.tasks.create(key="WEB-1", title="Leak", description=PHRASE)
    rig.set(checks=["cat a; false"], most_revisions=0)
    rig.script({IMPLEMENTING: [writes("a", "purple monkey dish''washer"), {"echo": "prompt"}]})
    rig.start(task="WEB-1")
    rig.work()
    assert {"agents_job", "agents_check", "agents_diff"} <= set(tables_holding(PHRASE))
    erase_text(actor=rig.cast.admin.actor, workspace=rig.cast.acme, text=PHRASE)
    assert not tables_holding(PHRASE)


def test_a_run_waits_for_a_database_that_is_away_and_then_gets_its_mail(rig, monkeypatch):
    failures, queued_for = [OperationalError] * 3, dialogue.queued_for

    def queued_unless_away(run):
        if failures:
            raise failures.pop()
        return queued_for(run)

    monkeypatch.setattr(dialogue, "queued_for", queued_unless_away)
    rig.script({"Why?": [{"say": "Because."}]})
    run = rig.start("answer", prompt="Why?")
    says(rig, run, PHRASE)
    rig.work()
    assert (rig.history(), failures, PHRASE in transcript(run)) == (["answer done"], [], True)
