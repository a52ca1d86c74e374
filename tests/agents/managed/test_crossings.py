"""What happens to a pull request when something else crosses its way."""

import uuid

import pytest

from agents.checkouts import Checkout
from agents.managed.claiming import claim_next
from agents.managed.outcomes import note_job
from agents.models import Pipeline
from tests.agents.managed.rig import fresh
from tests.calls import WEB
from tests.cast import Api
from tests.scripting import IMPLEMENTING, writes


def take_and_finish(meanwhile=lambda: None):
    claim = claim_next(worker=uuid.uuid4())
    result = meanwhile()
    Api(claim.token).post(f"/runs/{claim.run.pk}/report", {"status": "done"})
    return result


def approve(rig):
    rig.cast.member.post(f"{WEB}/pulls/1/approve", {"commit": rig.pull().head})
    return rig.last_run()


@pytest.fixture
def revision(desk):
    desk.existing_pull({"a": "1"})
    return desk.start("revise", pull_request=1)


def test_a_chat_on_a_pull_request_does_not_stall_it(desk, revision):
    take_and_finish(lambda: desk.start("chat", prompt="Why?", pull_request=1))
    take_and_finish()
    assert desk.history() == ["revise done", "chat done", "review starting"]


def test_a_chat_does_not_resume_a_held_pull_request(desk, revision):
    desk.cast.member.post(f"/runs/{revision.pk}/stop")
    desk.start("chat", prompt="Why?", pull_request=1)
    take_and_finish()
    assert (desk.history(), desk.pull().needs_you) == (["revise stopped", "chat done"], True)


def test_stopping_a_private_chat_leaves_the_shared_work_alone(desk, revision):
    chat = desk.start("chat", prompt="Why?", pull_request=1, private=True)
    desk.cast.member.post(f"/runs/{chat.pk}/stop")
    assert desk.history() == ["revise starting", "chat stopped"]


def test_a_pull_request_goes_on_when_its_agent_is_deleted(desk, revision):
    desk.add_agent("chief", is_lead=True)
    take_and_finish(revision.agent.delete)
    assert desk.history() == ["revise done", "review starting"]


def request_changes(rig):
    wish = {"verdict": "request_changes", "text": "Use cents."}
    rig.cast.admin.post(f"{WEB}/pulls/1/reviews", wish)
    return rig.last_run()


def review_approves(rig):
    claim = claim_next(worker=uuid.uuid4())
    note_job(claim.run, commit=rig.pull().head)
    Api(claim.agent_token).post(f"{WEB}/pulls/1/reviews", {"verdict": "approve"})
    Api(claim.token).post(f"/runs/{claim.run.pk}/report", {"status": "done"})


def stop_and_review(rig, run):
    rig.cast.member.post(f"/runs/{run.pk}/stop")
    rig.start("review", pull_request=1)
    review_approves(rig)


def test_a_review_after_a_stop_does_not_pass_over_a_persons_request_for_changes(desk, revision):
    take_and_finish()
    review_approves(desk)
    stop_and_review(desk, request_changes(desk))
    assert desk.history()[2:] == ["revise stopped", "review done", "revise starting"]
    assert desk.pull().state == "draft"

    take_and_finish()
    review_approves(desk)
    assert desk.pull().state == "ready"


def test_a_request_is_not_met_by_the_revision_that_was_already_at_work(desk, revision):
    stop_and_review(desk, take_and_finish(lambda: request_changes(desk)))
    assert desk.history() == ["revise done", "revise stopped", "review done", "revise starting"]


def test_a_request_is_met_by_the_revision_that_was_still_queued(desk, revision):
    request_changes(desk)
    take_and_finish()
    review_approves(desk)
    assert (desk.history(), desk.pull().state) == (["revise done", "review done"], "ready")


def test_a_person_takes_their_request_back_by_approving(desk, revision):
    request_changes(desk)
    desk.cast.admin.post(f"{WEB}/pulls/1/reviews", {"verdict": "approve"})
    stop_and_review(desk, revision)
    assert (desk.history(), desk.pull().state) == (["revise stopped", "review done"], "ready")


def test_stopping_a_merge_withdraws_its_approval(desk):
    desk.existing_pull({"a": "1"})
    desk.cast.member.post(f"/runs/{approve(desk).pk}/stop")
    assert desk.start("queue", expect=409)["code"] == "not_approved"
    assert approve(desk).is_queued
    assert Pipeline.objects.get().is_approved


def test_a_stop_during_the_last_look_at_the_base_merges_nothing(rig, monkeypatch):
    rig.existing_pull({"a": "1"})
    run, look = approve(rig), Checkout.base_has_moved

    def slow_look(checkout):
        has_moved = look(checkout)
        rig.cast.member.post(f"/runs/{run.pk}/stop")
        return has_moved

    monkeypatch.setattr(Checkout, "base_has_moved", slow_look)
    rig.work()
    assert (fresh(run).status, rig.repository.subjects()) == ("stopped", ["Start"])


def test_an_agent_that_crashes_on_a_conflict_without_markers_has_no_merge_pushed(rig):
    pull = rig.existing_pull({"cart.txt": b"\0ours"})
    rig.repository.commit({"cart.txt": b"\0theirs"})
    rig.script({"has conflicts": [{"exit": 3}]})
    run = rig.start("update", pull_request=1)
    rig.work()
    assert (fresh(run).status, rig.repository.tip("feature")) == ("failed", pull.head)


def test_a_members_run_on_an_outsiders_code_has_no_secret_of_the_workspace(rig):
    rig.variable("OURS", "of the workspace", is_secret=True)
    rig.variable("THEIRS", "of the project", is_secret=True, project=rig.project)
    rig.script({IMPLEMENTING: [writes("test.sh", """'echo "${#OURS} and ${#THEIRS}"'""")]})
    rig.start(by=rig.cast.outsider)
    rig.work()
    rig.set(checks=["sh test.sh"])
    merge = approve(rig)
    rig.work()
    assert merge.checks.get().output.strip() == "0 and 14"


def test_a_branch_that_an_outsiders_own_agent_worked_on_has_no_secret_of_the_workspace(rig):
    rig.variable("OURS", "of the workspace", is_secret=True)
    rig.variable("THEIRS", "of the project", is_secret=True, project=rig.project)
    rig.existing_pull({"a": "1"})
    rig.set(checks=['echo "${#OURS} and ${#THEIRS}"'])
    rig.start(by=rig.cast.outsider, managed=False, pull_request=1)
    checks = rig.start("checks", pull_request=1)
    rig.work()
    assert checks.checks.get().output.strip() == "0 and 14"
