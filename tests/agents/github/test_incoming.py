from itertools import permutations

import pytest

from agents.models import Pipeline
from memory.models import Memory, Repository, Source
from tests.calls import WEB
from tests.github import sha

DECISION = "## Decision\nPrices are kept in cents."


def test_an_issue_is_a_task_whatever_order_its_events_come_in(hub, github):
    issue = github.add_issue()
    opened = github.delivery("issues", action="opened", issue=issue)
    closed = github.delivery("issues", action="closed", issue=github.change(issue, state="closed"))
    hub.take(closed, opened)
    assert hub.project.tasks.get().done_at

    hub.tell("issues", action="reopened", issue=github.change(issue, state="open"))
    assert hub.project.tasks.get().done_at is None
    hub.tell("issues", action="deleted", issue=issue)
    assert hub.project.tasks.get().done_at


def test_of_two_changes_in_one_second_github_is_asked(hub, github):
    issue, pull = github.add_issue("First"), github.add_pull(title="First")
    first = [
        github.delivery("issues", issue=issue),
        github.delivery("pull_request", pull_request=pull),
    ]
    issue["title"] = pull["title"] = "Second"
    hub.tell("issues", issue=issue)
    hub.tell_of(pull)
    hub.take(*first)
    assert hub.project.tasks.get().title == hub.pull(2).title == "Second"


def test_an_issues_event_may_leave_its_state_out(hub, github):
    issue = github.add_issue()
    for state in ("open", "closed"):
        del github.change(issue, state=state)["state"]
        hub.tell("issues", action="pinned", issue=issue)
        assert bool(hub.project.tasks.get().done_at) == (state == "closed")


def test_a_retired_version_of_the_api_is_not_taken_for_a_deleted_issue(hub, github):
    hub.tell("issues", action="opened", issue=(issue := github.add_issue()))
    github.retired_versions.add("2022-11-28")
    hub.tell("issues", action="labeled", issue=issue)
    assert hub.project.tasks.get().done_at is None
    assert "Upgrade Watchkeep" in hub.connection.last_error

    github.retired_versions.clear()
    github.deleted_issues.add(issue["number"])
    hub.tell("issues", action="unlabeled", issue=issue)
    assert hub.project.tasks.get().done_at


def test_a_closing_keyword_may_name_this_repository(hub, github):
    hub.tell("issues", action="opened", issue=github.add_issue())
    pulls = [github.add_pull(name, body=f"Fixes Acme/{name}#1") for name in ("web", "api")]
    assert [hub.tell_of(told).task for told in pulls] == [hub.project.tasks.get(), None]


def test_a_pull_request_follows_github_and_its_session_gets_the_outcome(cast, hub, github):
    told, run = github.add_pull(draft=True), cast.member.start(pull_request=1)
    pull = hub.tell_of(told, "opened")
    assert (pull.branch, pull.base, pull.head, pull.state) == ("cart", "main", sha("cart"), "draft")
    assert hub.tell_of(github.push(told, sha("2")), "synchronize").head == sha("2")

    for change, outcome in [
        ({"draft": False}, "ready_for_review"),
        ({"state": "closed"}, "closed"),
        ({"state": "open"}, "ready_for_review"),
    ]:
        hub.tell_of(github.change(told, **change))
        assert cast.member.get(run.session_path)["outcome"] == outcome


def test_every_order_of_events_ends_merged_with_one_memory(hub, github):
    for order in permutations(range(3)):
        told = github.add_pull(f"b{order}".replace(" ", ""), body=f"Decision: Use order {order}.")
        steps = (lambda p: p, lambda p: github.push(p, sha("2")), github.merge)
        events = [github.delivery("pull_request", pull_request=step(told)) for step in steps]
        hub.take(*(events[index] for index in order), events[2])
        pull = hub.pull(told["number"])
        assert (pull.state, pull.head) == ("merged", sha("2"))
    assert Source.objects.count() == 6


def test_neither_a_forks_branch_nor_the_default_one_is_ours(hub, github):
    fork = github.add_pull()
    fork["head"]["repo"] = {"id": 7}
    release = github.add_pull("main", base="release")
    assert [hub.tell_of(told).branch for told in (fork, release)] == ["", ""]


def test_draft_and_ready_are_watchkeeps_where_it_sees_the_work_through(hub, github):
    told = hub.managed_pull()
    hub.project.pull_requests.update(state="draft")
    assert hub.tell_of(github.push(told, sha("2")), "synchronize").state == "draft"


def test_a_late_event_or_a_lagging_answer_does_not_undo_the_workers_push(hub, github):
    told = hub.managed_pull()
    hub.project.pull_requests.update(head=sha("3"))
    assert hub.tell_of(github.change(told, title="Lagging")).head == sha("3")

    late = github.delivery("pull_request", pull_request=github.push(told, sha("2")))
    github.push(told, sha("3"))
    hub.take(late)
    assert hub.pull().head == sha("3")


def test_a_merge_there_calls_off_runs_and_finishes_the_task(hub, github):
    hub.tell("issues", action="opened", issue=github.add_issue())
    told = hub.managed_pull(body="Fixes #1")
    hub.say(told, "/watchkeep review")
    hub.project.pull_requests.update(needs_you=True)

    pull = hub.tell_of(github.merge(told), "closed")

    assert (pull.needs_you, pull.runs.get().status) == (False, "stopped")
    assert hub.project.tasks.get().done_at
    assert "Merged" in hub.our_comments(2)[0]


@pytest.mark.parametrize(
    ("author", "sources"),
    [("wanda", [("member", "kept")]), ("walter", [(None, "candidate")]), ("rita", [])],
)
def test_a_description_is_memory_only_from_a_writer(cast, hub, github, author, sources):
    cast.acme.memory_policy = "trusting"
    cast.acme.save()
    pull = hub.tell_of(github.merge(github.add_pull(by=author, body=DECISION)))
    assert pull.merged_at
    assert list(Source.objects.values_list("user__username", "memory__status")) == sources


def test_our_own_merge_is_the_approvers_once_and_not_the_token_owners(cast, hub, github):
    cast.admin.post(f"{WEB}/github/accounts", {"login": "bot", "user": "admin"})
    told = hub.managed_pull(body=DECISION)
    Pipeline.objects.update(approved_by=cast.member.user, approved_commit=sha("cart"))

    hub.tell_of(github.merge(told), "closed")
    cast.member.post(f"{WEB}/pulls/1/merge", {"description": DECISION})

    assert Source.objects.get().user == cast.member.user


def test_when_github_will_not_tell_who_may_write_the_merge_is_no_memory(hub, github):
    github.will_answer("GET", "/permission", 403)
    assert hub.tell_of(github.merge(github.add_pull(body=DECISION))).merged_at
    assert not Memory.objects.exists()


def test_a_push_moves_a_head_or_has_the_repository_read(hub, github):
    hub.tell_of(told := github.add_pull())
    github.push(told, sha("2"))
    hub.tell("push", ref="refs/heads/cart", after=sha("2"))
    hub.tell("push", ref="refs/tags/main", after=sha("3"))
    assert (hub.pull().head, Repository.objects.count()) == (sha("2"), 0)

    hub.tell("push", ref="refs/heads/main", after=sha("3"))
    assert Repository.objects.get().queued_at
