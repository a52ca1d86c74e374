"""Plans, and what agents ask of each other."""

from agents.models import AgentRequest, Run
from tests.agents.managed.rig import fresh, transcript
from tests.scripting import IMPLEMENTING, tool, writes
from tests.server import eventually


def test_a_plan_leaves_proposals_and_no_task_even_without_a_remote(rig):
    rig.project.remote = ""
    rig.project.save()
    tasks = [{"title": "Add a basket", "description": "With totals."}, {"title": "Add checkout"}]
    rig.script({"Split this goal": [tool("propose_tasks", tasks=tasks)]}, http=False)
    run = rig.start("plan", prompt="Sell things")
    rig.work()
    assert rig.history() == ["plan done"]
    assert [str(each) for each in run.proposed_tasks.all()] == ["Add a basket", "Add checkout"]
    assert not rig.project.tasks.exists()


def test_an_asker_waits_for_its_answer_though_the_workspace_has_no_place_left(rig, limits):
    limits(runs_per_workspace=1)
    rig.add_agent("design")
    rig.script(
        {
            IMPLEMENTING: [tool("ask_agent", agent="design", text="Which colour?")],
            "has a question": [tool("answer_request", text="Teal.")],
            "> Teal.": [writes("colour", "teal")],
        }
    )
    asker = rig.start(agent="backend")
    rig.work_aside()
    eventually(lambda: "Waiting for a fellow" in fresh(asker).current_step)
    rig.work()
    rig.wait()
    assert rig.history() == ["implement done", "answer done", "review done"]
    assert rig.repository.read("colour", branch=rig.pull().branch) == "teal\n"
    assert asker.sent.get().state == "delivered"


def test_an_asker_hears_when_its_fellow_fails(rig):
    rig.add_agent("design")
    rig.script(
        {
            IMPLEMENTING: [
                *(tool("ask_agent", agent="nobody", text="Who?"), {"echo": "result"}),
                tool("ask_agent", agent="design", text="Which colour?"),
            ],
            "has a question": [{"exit": 3}],
        }
    )
    asker = rig.start(agent="backend")
    rig.work_aside()
    eventually(AgentRequest.objects.exists)
    rig.work()
    rig.wait()
    assert rig.history() == ["implement done", "answer failed"]
    assert "can be asked: design" in transcript(asker)
    assert "design could not answer" in transcript(asker)
    assert not Run.objects.get(kind="answer").needs_you


def test_a_handoff_goes_on_with_the_same_branch_before_the_review(rig):
    rig.add_agent("design")
    rig.script(
        {
            IMPLEMENTING: [writes("a"), tool("hand_off", agent="design", text="Style it.")],
            "has handed you": [writes("b"), {"say": "Styled."}],
        }
    )
    rig.start(agent="backend")
    rig.work()
    assert rig.history() == ["implement done", "answer done", "review done"]
    assert {"a", "b"} <= set(rig.repository.files(rig.pull().branch))
    assert AgentRequest.objects.get().answer == "Styled."
