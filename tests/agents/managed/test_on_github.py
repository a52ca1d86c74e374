"""The real worker against the stand-in for GitHub."""

import pytest

from agents.github import pulls
from tests.agents.github.hub import Hub
from tests.agents.managed.rig import fresh
from tests.calls import WEB
from tests.github import standing_in
from tests.scripting import IMPLEMENTING, REVISING, writes


@pytest.fixture
def hub(rig, limits):
    limits(github_write_seconds=0, github_comment_seconds=0)
    with standing_in(remote=rig.repository.path) as github:
        made = Hub(rig.cast, github)
        rig.cast.acme.agents.update(harness="")
        yield made


def approve(rig, number):
    rig.cast.member.post(f"{WEB}/pulls/{number}/approve", {"commit": rig.pull(number).head})
    return rig.last_run()


def test_an_issue_becomes_a_pull_request_that_is_revised_and_merged_there(rig, hub):
    github = hub.github
    rig.set(checks=["grep fixed cart.txt"])
    first_try = [writes("cart.txt"), {"say": "I mended the cart."}]
    rig.script({IMPLEMENTING: first_try, REVISING: [writes("named")]})
    hub.say(github.add_issue(), "/watchkeep implement")
    rig.work()
    told = github.pulls[2]
    pull = hub.tell_of(told, "opened")
    assert (pull.state, pull.url, told["title"]) == ("ready", told["html_url"], "Fix the cart")
    assert "I mended the cart." in told["body"]

    hub.review(told, "changes_requested", "Name it better.")
    rig.work()
    hub.tell_of(github.push(told, rig.repository.tip(pull.branch)), "synchronize")
    approve(rig, 2)
    rig.work()
    pull = hub.tell_of(told, "closed")

    assert rig.history() == [
        *("implement done", "checks done", "review done"),
        *("revise done", "checks done", "review done", "queue done"),
    ]
    assert rig.repository.files() == {"cart.txt": "fixed\n", "named": "fixed\n"}
    assert (pull.state, pull.needs_you, pull.task.is_done) == ("merged", False, True)
    assert told["merged_at"]
    assert "Closes #1" in told["body"]
    assert rig.project.memories.get(kind="decision").text == "Fix the cart: I mended the cart."
    [comment] = hub.our_comments(2)
    assert "Merged" in comment


@pytest.mark.parametrize("is_delivered", [True, False])
def test_another_base_on_github_needs_another_approval(rig, hub, is_delivered):
    rig.repository.commit({"a": "1"}, branch="cart")
    rig.repository.commit({"b": "1"}, branch="release")
    told = hub.github.add_pull()
    hub.tell_of(told, "opened")
    run = approve(rig, 1)
    hub.github.change(told, base=told["base"] | {"ref": "release"})
    if is_delivered:
        hub.tell_of(told)
    rig.work()
    assert (told["merged_at"], fresh(run).needs_you) == (None, True)


def test_a_stop_while_github_is_asked_merges_nothing(rig, hub, monkeypatch):
    rig.repository.commit({"a": "1"}, branch="cart")
    told = hub.github.add_pull()
    hub.tell_of(told, "opened")
    run, ask = approve(rig, 1), pulls.Client.repository

    def slow_answer(client):
        rig.cast.member.post(f"/runs/{run.pk}/stop")
        return ask(client)

    monkeypatch.setattr(pulls.Client, "repository", slow_answer)
    rig.work()
    assert (told["merged_at"], fresh(run).status) == (None, "stopped")
