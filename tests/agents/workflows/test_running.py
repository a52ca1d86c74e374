"""Nodes in real sandboxes, with the scripted agent."""

from agents.models import Run
from agents.workflows.control import retry_execution, stop_execution
from memory.models import Memory
from tests.agents.managed.rig import transcript
from tests.agents.workflows.engine import command, file_of, node_of, prompt, start, statuses
from tests.database import tables_holding
from tests.server import eventually

LESSON = "The checkout tests are slow because each starts a browser."
PHRASE = "purple monkey dishwasher"  # no rule of the secret screen knows it
NIGHTLY = """
name: nightly
nodes:
  - id: tests
    run: cat cart.txt prepared; echo changed > cart.txt; git commit -qam Change
  - id: explain
    needs: [tests]
    agent: backend
    prompt: "Which tests are slow, and why? ${{ nodes.tests.output }}"
    memory:
      recall: {query: slow tests, limit: 5}
      writeback: {kind: lesson, text: "${{ nodes.explain.output }}", when: success}
"""


def test_a_workflow_run_twice_leaves_one_candidate_and_the_run_after_its_review_has_it(rig):
    def run(*acts):
        rig.script({"Which tests are slow": list(acts)})
        execution = start(rig.cast, NIGHTLY)
        rig.work()
        assert statuses(execution) == ("done", "done done")
        return node_of(execution, "explain")

    rig.set(setup="echo ready > prepared", checks=["false"])
    first = run({"say": "Let me look."}, {"run": "cat cart.txt"}, {"say": LESSON})
    assert "> broken\n> ready" in first.run.job.assignment
    assert "changed" not in transcript(first.run)
    assert rig.repository.read("cart.txt", branch="main") == "broken\n"

    second = run({"echo": "prompt"})
    assert LESSON not in second.output
    memory = Memory.objects.get()
    assert (memory.text, memory.kind, memory.status) == (LESSON, "lesson", "candidate")

    rig.cast.member.post(f"/memories/{memory.pk}/review", {"verdict": "keep"})
    before, after = run({"echo": "prompt"}).output.split("Which tests are slow")
    assert (before.count(LESSON), after.count(LESSON)) == (1, 0)
    assert rig.history() == ["checks done", "answer done"] * 3
    assert not rig.project.pull_requests.exists()


def test_values_reach_a_command_whole_and_are_never_run_and_secrets_are_masked(rig):
    rig.project.remote = ""
    rig.project.save()
    rig.variable("PHRASE", PHRASE, is_secret=True)
    odd = 'a  b\'; touch ran; echo "$(touch ran)" `touch ran` * $PHRASE\n${{ inputs.path }}'
    file = file_of(
        command("first", 'printf %s ${{ inputs.path }}; echo " $PHRASE"'),
        command("second", "printf '<%s>' '${{ nodes.first.output }}'; ls", "first"),
        inputs={"path": None},
    )
    execution = start(rig.cast, file, inputs={"path": odd})
    rig.work()

    assert node_of(execution, "second").output == f"<{odd} [masked: stored secret]>"
    assert tables_holding(PHRASE) == []


def test_a_value_does_not_take_the_place_of_a_secret(rig):
    rig.variable("INPUT_KEY", PHRASE, is_secret=True)
    execution = start(rig.cast, file_of(command("only"), inputs={"key": "mine"}))
    rig.work()

    assert "INPUT_KEY is one of the project's variables" in node_of(execution, "only").reason


def test_a_failure_is_retried_without_running_again_what_was_done(rig):
    file = file_of(
        command("first", "echo 42"),
        command("flaky", 'echo "got $OUTPUT_FIRST"; test "$MENDED"', "first"),
    )
    execution = start(rig.cast, file)
    rig.work()
    flaky = node_of(execution, "flaky")
    assert (flaky.reason, flaky.output) == ("The command exited with status 1.", "got 42")

    rig.variable("MENDED", "yes")
    retry_execution(actor=rig.cast.member.actor, execution=execution, node="flaky")
    rig.work()
    assert rig.history() == ["checks done", "checks failed", "checks done"]
    assert node_of(execution, "flaky").output == "got 42"


def test_a_failed_setup_fails_the_node_before_its_agent_starts(rig):
    rig.set(setup="exit 7")
    execution = start(rig.cast, file_of(prompt("only")))
    rig.work()

    assert node_of(execution, "only").reason == "The setup script exited with status 7."


def test_stop_ends_nodes_that_run_side_by_side_and_starts_no_more(rig):
    file = file_of(
        command("one", "sleep 60"), command("two", "sleep 60"), command("last", "true", "one")
    )
    execution = start(rig.cast, file)
    rig.work_aside()
    rig.work_aside()
    eventually(lambda: Run.objects.filter(current_step="Running sleep 60").count() == 2)

    assert stop_execution(actor=rig.cast.member.actor, execution=execution).is_stopping
    rig.wait()
    assert statuses(execution) == ("stopped", "stopped stopped skipped")
