import subprocess
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.github.pulls import (
    GitHubError,
    merge_pull_request,
    open_pull_request,
)
from agents.github.rest import pacing
from agents.managed import verdicts
from agents.models import Pipeline
from tests.calls import WEB
from tests.github import REPOSITORY_ID, TOKEN, sha


def open_one(hub, branch="cart"):
    return open_pull_request(hub.project, branch=branch, base="main", title="Cart", body="Why")


def merge(hub, commit=None):
    commit = commit or sha("cart")
    merge_pull_request(hub.project, number=1, commit=commit, base="main", check=lambda: None)


def test_opening_twice_or_losing_the_answer_makes_one_pull_request(hub, github):
    github.will_answer("POST", "/pulls", 502, done=True)

    assert open_one(hub) == open_one(hub) == (1, "https://github.example/acme/web/pull/1")
    assert len(github.pulls) == 1
    assert {r.headers["X-GitHub-Api-Version"] for r in github.requests} == {"2022-11-28"}


def test_an_error_says_what_github_said_without_the_token(hub, github):
    with pytest.raises(GitHubError, match="Validation Failed: head invalid"):
        open_one(hub, "main")
    github.will_answer("POST", "/pulls", 403, message=f"Not for {TOKEN}\x00")
    with pytest.raises(GitHubError, match=r"Not for \[token\]. Give the token write access"):
        open_one(hub)
    assert "Not for [token]" in hub.connection.last_error


def test_a_pull_request_from_before_the_connection_gives_up_its_number(hub):
    earlier = hub.project.pull_requests.create(number=1, branch="watchkeep/old", state="merged")
    Pipeline.objects.create(pull_request=earlier)

    assert open_one(hub).number == 1

    assert list(hub.project.pull_requests.values_list("number", flat=True)) == [1_000_001]


def test_a_merge_uses_a_method_that_is_allowed_and_can_be_repeated(hub, github):
    open_one(hub)
    github.repository["allow_merge_commit"] = False
    github.branch_rule = lambda method: method == "squash" and "Squash merges are not allowed."

    merge(hub)
    merge(hub)

    assert [r.body["merge_method"] for r in github.writes[1:]] == ["squash", "rebase"]
    assert github.pulls[1]["merged_at"]


def test_a_merge_whose_answer_is_lost_is_a_success(hub, github):
    open_one(hub)
    github.will_answer("PUT", "/merge", 502, done=True)
    merge(hub)
    assert github.pulls[1]["merged_at"]


def test_a_moved_head_a_branch_rule_and_a_closed_pull_request_are_told_apart(hub, github):
    open_one(hub)
    with pytest.raises(GitHubError, match="has changed on GitHub"):
        merge(hub, sha("older"))
    github.branch_rule = lambda method: "At least 1 approving review is required."
    with pytest.raises(GitHubError, match="will not merge #1: At least 1 approving review"):
        merge(hub)
    github.change(github.pulls[1], state="closed")
    with pytest.raises(GitHubError, match="closed on GitHub"):
        merge(hub)
    assert not github.pulls[1]["merged_at"]


def test_with_a_remote_the_stand_in_really_merges(hub, github, tmp_path):
    subprocess.run(["git", "init", "-q", "--bare", tmp_path], check=True)
    github.remote, git = tmp_path, github.git
    first = git("commit-tree", git("write-tree"), "-m", "First")
    second = git("commit-tree", git("write-tree"), "-p", first, "-m", "Second")
    git("update-ref", "refs/heads/main", first)
    git("update-ref", "refs/heads/cart", second)
    open_one(hub)

    merge(hub, second)

    assert git("rev-parse", "main^2") == second


def test_closing_here_closes_there_even_if_an_event_comes_between(cast, hub, github):
    told = hub.managed_pull()
    verdicts.close_pull_request(actor=cast.member.actor, project=cast.web, number=1)
    github.will_answer("PATCH", "/pulls/1", 502)
    hub.work()
    assert hub.tell_of(github.change(told, draft=True)).state == "closed"

    hub.connection.pulls.update(close_due_at=timezone.now())
    hub.work()

    assert (told["state"], hub.pull().state) == ("closed", "closed")


def test_setting_the_state_to_closed_closes_there_too(cast, hub):
    told = hub.managed_pull()
    cast.member.call("PUT", f"{WEB}/pulls/1", {"state": "closed"})
    hub.work()
    assert told["state"] == "closed"


def test_a_redirect_is_followed_only_within_the_repository(hub, github):
    moved = f"{github.api_url}/repositories/{REPOSITORY_ID}/pulls"
    github.will_answer("POST", "/pulls", 307, {"Location": moved})
    assert open_one(hub).number == 1

    for elsewhere in (moved.replace("4242", "42421"), moved.replace("/api/v3", "/other")):
        github.requests.clear()
        github.will_answer("GET", "/pulls", 301, {"Location": elsewhere})
        with pytest.raises(GitHubError, match="pointed away"):
            open_one(hub)
        assert len(github.requests) == 1


def test_a_repository_that_has_moved_is_called_by_its_new_name_after_a_sync(hub, github):
    open_one(hub)
    github.move_to("newco/shop")
    hub.sync()
    github.requests.clear()

    assert open_one(hub).number == 1
    assert [request.path for request in github.requests] == ["/repos/newco/shop/pulls"]


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": 90}, 90),
        (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": None}, 600),
        (403, {}, 60),
    ],
)
def test_nothing_is_sent_until_a_rate_limit_has_passed(hub, github, status, headers, seconds):
    headers = {k: int(time.time()) + seconds if v is None else v for k, v in headers.items()}
    github.will_answer("GET", "/pulls", status, headers, message="A secondary rate limit.")
    began = timezone.now()

    for _ in range(2):
        with pytest.raises(GitHubError, match="rate limit") as refusal:
            open_one(hub)

    assert len(github.requests) == 1
    assert abs(refusal.value.retry_at - began - timedelta(seconds=seconds)).total_seconds() < 20


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_secondary_limit_that_comes_again_soon_is_waited_out_for_longer(hub, github, method):
    for since_the_pause, minutes in [(0, 1), (0, 2), (0, 4), (60, 1)]:
        hub.connection.note(paused_until=timezone.now() - timedelta(minutes=since_the_pause))
        github.will_answer(method, "/pulls", 429)
        with pytest.raises(GitHubError) as refusal:
            open_one(hub)
        assert round((refusal.value.retry_at - timezone.now()) / timedelta(minutes=1)) == minutes


def test_writes_are_spaced(hub, limits, monkeypatch):
    limits(github_write_seconds=100)
    monkeypatch.setattr(pacing.time, "sleep", (slept := []).append)
    open_one(hub)
    merge(hub)
    assert slept[0] == 0
    assert 50 < slept[1] <= 100
