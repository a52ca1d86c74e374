import pytest

from agents.models import Run
from tests.agents.chat.steps import ECHO, Talk
from tests.agents.managed.rig import fresh
from tests.calls import WEB
from tests.scripting import tool
from tests.server import eventually


@pytest.fixture
def talk(rig):
    rig.script({"": ECHO})
    return Talk(rig)


def test_each_turn_gets_the_notebook_and_the_memories_that_fit_its_message(talk):
    member = talk.member
    member.call("PUT", f"{WEB}/notebook", {"text": "- Money is in cents."})
    member.remember("Deploys go out on Tuesdays.")
    member.remember("Invoices are numbered by year.")

    first = talk.open(seed="We are looking at\n## the cart")
    member.remember("Nobody has heard of this one yet.")
    second = talk.say("When do deploys go out?")

    order = ["## Notebook", "## Memory", "| ## the cart", "## End", "from member:\n> Hello there"]
    assert sorted(order, key=first.index) == order
    order = ["Money is in cents.", "Deploys go out on", "Nobody has heard", "> When do deploys"]
    assert sorted(order, key=second.index) == order
    assert "Invoices" not in second
    assert "the cart" not in second
    assert talk.rig.history() == ["chat running"]
    assert "Nobody has heard" in member.get(f"{talk.path}/briefing")["text"]


def test_what_the_agent_suggests_reaches_a_turn_only_once_it_is_kept(talk):
    talk.rig.script({"Hello": [tool("remember", text="Refunds need a ticket.")], "": ECHO})
    talk.open()

    assert "need a ticket" not in talk.say("What about refunds?")
    [waiting] = talk.member.list(f"{WEB}/memory?status=candidate", "id")
    talk.member.post(f"/memories/{waiting}/review", {"verdict": "keep"})
    assert "Refunds need a ticket." in talk.say("And refunds now?")


def test_each_message_is_entered_once_under_its_sender(talk):
    talk.open()
    reply = talk.say("Me too", by=talk.rig.cast.admin)

    prompts = talk.session.entries.filter(kind="prompt").values_list("user__username", "text")
    assert list(prompts) == [("member", "Hello there"), ("admin", "Me too")]
    assert "from admin:\n> Me too" in reply
    assert talk.member.list(f"{talk.path}/messages", "state") == ["delivered"]
    assert talk.session.participants.count() == 2


def test_a_project_without_a_remote_has_an_empty_folder_and_a_seed_without_memory(talk):
    talk.rig.project.remote = ""
    talk.rig.project.save()
    talk.rig.cast.acme.agents.update(memory_on=False)
    talk.rig.script({"": [{"run": "echo [$(ls -A)]"}, *ECHO]})

    assert "| About nothing" in talk.open(seed="About nothing")
    assert talk.texts("tool_result") == ["[]\n"]


def test_the_model_changes_with_the_next_turn_and_stays_changed(talk):
    talk.rig.script({"": [{"usage": {"input": 50_000}}, {"echo": "model"}]}, models=["a", "b"])
    member, outsider = talk.member, talk.rig.cast.outsider
    assert talk.open() == "a"
    assert member.get(f"{talk.path}/model") == {"model": "a", "offered": ["a", "b"]}
    outsider.get(f"{talk.path}/model", expect=403)

    member.call("PUT", f"{talk.path}/model", {"model": "c"}, expect=400)
    member.call("PUT", f"{talk.path}/model", {"model": "b"})

    assert talk.say("Again") == "b"
    status = member.get(f"/sessions/{talk.session.pk}/diagnostics")
    assert (status["model_changes"], status["context"]) == (["a → b"], "50k of 200k tokens (25%)")
    talk.release()
    assert talk.say("And later") == "b"


def test_an_idle_sandbox_is_released_and_needs_nobody(talk, limits):
    limits(chat_idle_seconds=1)
    talk.session = talk.rig.start("chat", prompt="Hello").session

    talk.rig.work()

    assert (talk.run.status, talk.run.needs_you) == ("done", False)


@pytest.mark.parametrize("places", ["runs_per_workspace", "runs_per_worker"])
def test_an_idle_conversation_gives_its_place_to_work_that_waits(talk, limits, places):
    limits(**{places: 1})
    talk.open()

    waiting = talk.rig.start("answer", prompt="What is the time?")

    talk.rig.wait()
    assert (talk.run.status, fresh(waiting).status) == ("done", "done")


def test_stop_ends_a_turn_and_the_next_message_takes_the_work_up(talk):
    talk.rig.script({"Hello there": [{"say": "Well"}, {"run": "sleep 600"}]})
    run = talk.rig.start("chat", prompt="Hello there")
    talk.session = run.session
    talk.rig.work_aside()
    eventually(lambda: talk.texts("tool_call"))

    talk.member.post(f"{talk.path}/end", expect=409)
    talk.member.post(f"{talk.path}/stop")
    talk.rig.wait()

    assert (fresh(run).status, fresh(run).needs_you) == ("stopped", True)
    talk.send("Go on", by=talk.member.agent, expect=409)
    talk.rig.script({"": ECHO})
    assert "> The agent: Well" in talk.say("Go on")
    assert not Run.objects.needing_you().exists()
