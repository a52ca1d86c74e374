"""From a task to a merge, with a scripted agent in a real sandbox on a real repository."""

from agents.managed.verdicts import approve_merge
from agents.models import Run
from memory.models import Memory
from tests.agents.managed.rig import fresh, transcript
from tests.calls import WEB
from tests.scripting import IMPLEMENTING, REVIEWING, REVISING, tool, writes

CART_IS_FIXED = "grep fixed cart.txt || { echo the cart is wrong; exit 1; }"


def approve(rig, number=1):
    return approve_merge(actor=rig.cast.member.actor, project=rig.project, number=number)


def test_a_task_becomes_a_branch_is_revised_reviewed_and_merged(rig):
    rig.cast.member.remember("Cart totals are kept in cents.")
    task = rig.project.tasks.create(key="WEB-1", title="Fix the cart", description="Totals are off")
    rig.cast.acme.agents.update(instructions="Write small commits.")
    rig.set(checks=[CART_IS_FIXED, "true"])
    rig.script(
        {
            IMPLEMENTING: [
                {"echo": "prompt"},
                {"run": "echo nearly > cart.txt && git commit -qam 'Try the cart'"},
                {"usage": {"input": 100, "output": 10, "cost": 0.5}},
                {"say": "I mended the cart."},
            ],
            "was there anything": [tool("remember", text="The cart is a text file.")],
            REVISING: [{"echo": "prompt"}, writes("cart.txt")],
        }
    )
    first = rig.start(prompt="", task="WEB-1")
    rig.work()

    assert rig.history() == [
        *("implement done", "checks failed", "revise done", "checks done", "review done")
    ]
    pull, first = rig.pull(), fresh(first)
    assert (pull.state, pull.needs_you, pull.task) == ("ready", False, task)
    assert (pull.title, pull.description) == ("Fix the cart", "I mended the cart.")
    assert pull.head == rig.repository.tip(pull.branch)
    assert "+fixed" in pull.diff.text
    assert rig.repository.subjects(pull.branch) == ["Revise #1", "Try the cart", "Start"]
    assert rig.repository.read("cart.txt") == "broken\n"
    assert {run.session_id for run in Run.objects.all()} == {first.session_id}

    shown = rig.cast.member.get(f"/runs/{first.pk}")
    briefing = rig.cast.member.get(f"/runs/{first.pk}/briefing")["text"]
    assert "kept in cents" in briefing
    assert "Totals are off" in first.job.assignment
    assert "small commits" in first.job.instructions
    assert "\n\n".join([briefing, first.job.instructions, first.job.assignment]) in transcript(
        first
    )
    assert (shown["usage"]["input"], shown["usage"]["cost_usd"]) == (100, 0.5)
    assert Memory.objects.get(text="The cart is a text file.").status == "candidate"
    assert "> the cart is wrong" in transcript(Run.objects.get(kind="revise"))

    approve(rig)
    rig.work()
    assert rig.history()[-1] == "queue done"
    assert rig.repository.read("cart.txt") == "fixed\n"
    assert rig.pull().state == "merged"
    assert rig.project.tasks.get().done_at
    assert rig.cast.member.get(f"/sessions/{first.session_id}")["outcome"] == "merged"


def test_a_reviewer_that_never_approves_runs_into_the_limit_until_a_person_asks_again(rig):
    rig.set(most_revisions=1, reviewer=rig.add_agent("critic"))
    objects = tool("submit_review", verdict="request_changes", text="Name the total better.")
    rig.script({IMPLEMENTING: [writes("a")], REVISING: [writes("b")], REVIEWING: [objects]})
    rig.start(agent="backend")
    rig.work()

    assert rig.history() == ["implement done", "review done", "revise done", "review done"]
    held = rig.last_run()
    assert (held.agent.name, held.needs_you, rig.pull().state) == ("critic", True, "draft")
    assert "limit of revisions (1)" in held.reason
    assert "Name the total better." in Run.objects.get(kind="revise").job.assignment

    rig.script({REVISING: [writes("c")]})
    wish = {"verdict": "request_changes", "text": "Call it amount."}
    rig.cast.admin.post(f"{WEB}/pulls/1/reviews", wish)
    rig.work()
    assert rig.history()[4:] == ["revise done", "review done"]
    revision = Run.objects.filter(kind="revise").latest("started_at")
    assert (revision.agent.name, revision.user.username) == ("backend", "admin")
    assert "> Call it amount." in revision.job.assignment
    assert (rig.pull().state, rig.pull().needs_you) == ("ready", False)


def test_an_agent_that_changes_nothing_leaves_no_branch_and_needs_a_person(rig):
    rig.script({IMPLEMENTING: [{"say": "All is well."}]})
    run = rig.start()
    rig.work()
    assert (fresh(run).status, fresh(run).needs_you) == ("done", True)
    assert "changed nothing" in fresh(run).reason
    assert rig.repository.branches() == ["main"]


def test_a_review_without_a_verdict_is_asked_again_and_then_fails(rig):
    rig.existing_pull({"a": "1"})
    rig.script({REVIEWING: [{"say": "Looks fine."}, writes("b")]})
    run = rig.start("review", pull_request=1)
    rig.work()
    assert fresh(run).status == "failed"
    assert "submit_review" in fresh(run).reason
    assert "Asked again" in transcript(run)
    assert "b" not in rig.repository.files("feature")


def test_failed_checks_of_a_persons_branch_start_no_agent(rig):
    rig.existing_pull({"a": "1"})
    rig.set(setup="echo ready > prepared", checks=["cat prepared", CART_IS_FIXED])
    run = rig.start("checks", pull_request=1)
    rig.work()
    assert rig.history() == ["checks failed"]
    assert [(each.passed, each.output.strip()) for each in run.checks.all()] == [
        (True, "ready"),
        (False, "the cart is wrong"),
    ]


def test_the_queue_merges_in_the_order_of_approval_and_checks_each_on_the_new_base(rig):
    rig.set(checks=["! { test -e a && test -e c; }"])
    for number, name in enumerate("abc", start=1):
        rig.existing_pull({name: "1"}, number=number, branch=name)
    for number in (2, 1, 3):
        approve(rig, number)
    rig.work()
    assert rig.history() == ["queue done", "queue done", "queue failed"]
    merges = [line for line in rig.repository.subjects() if line.startswith("Merge")]
    assert merges == ["Merge pull request #1 from a", "Merge pull request #2 from b"]
    assert (rig.pull(3).state, rig.pull(3).needs_you) == ("ready", True)


def test_a_commit_that_came_after_the_approval_is_not_merged(rig):
    rig.existing_pull({"a": "1"})
    approve(rig)
    rig.repository.commit({"unseen": "1"}, branch="feature")
    rig.work()
    assert "changed since it was approved" in rig.last_run().reason
    assert rig.repository.subjects() == ["Start"]
    assert "unseen" in rig.pull().diff.text


def test_a_conflict_in_the_queue_goes_to_the_agent_and_needs_a_new_approval(rig):
    rig.script({IMPLEMENTING: [writes("cart.txt")], "has conflicts": [writes("cart.txt", "both")]})
    rig.start()
    rig.work()
    rig.repository.commit({"cart.txt": "theirs\n"})
    approve(rig)
    rig.work()
    assert rig.history()[2:] == ["queue failed", "update done", "review done"]
    assert (rig.pull().state, rig.repository.read("cart.txt")) == ("ready", "theirs\n")
    assert rig.start("queue", pull_request=1, expect=409)["code"] == "not_approved"
    approve(rig)
    rig.work()
    assert rig.repository.read("cart.txt") == "both\n"


def test_an_update_needs_no_agent_when_the_merge_is_clean_and_pushes_no_conflict_marker(rig):
    rig.existing_pull({"cart.txt": "ours\n"})
    rig.repository.commit({"news": "1"})
    rig.script({"has conflicts": [{"run": "git commit -qam Merged"}]})
    clean = rig.start("update", pull_request=1)
    rig.work()
    assert "news" in rig.repository.files("feature")
    assert fresh(clean).job.assignment == ""

    rig.repository.commit({"cart.txt": "theirs\n"})
    botched = rig.start("update", pull_request=1)
    rig.work()
    assert "conflict markers in cart.txt" in fresh(botched).reason
    assert rig.repository.read("cart.txt", branch="feature") == "ours\n"
