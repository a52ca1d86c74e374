from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from huey.contrib.djhuey import HUEY

from agents.github.commenting.markers import marker
from agents.github.comments import refresh_soon
from sessions.models import PullRequest, Session
from tests.jobs import found_again


@pytest.fixture
def run(cast, hub, github):
    hub.tell_of(github.add_pull(), "opened")
    return cast.member.start(pull_request=1, agent="backend", model="gpt-5")


def test_a_pull_request_that_is_not_on_github_costs_no_query(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        refresh_soon(PullRequest(number=1))


def test_one_comment_shows_the_panel_and_many_steps_come_to_one_write(hub, github, run):
    hub.work()
    run.report(usage=[{"key": "u", "model": "gpt-5", "input_tokens": 900_000}])
    for step in ("Reading", "Testing", "Editing cart.py"):
        run.report(steps=[step])
    hub.work()
    run.report(steps=["Editing cart.py"])
    hub.work()

    [text] = hub.our_comments()
    assert [request.method for request in github.writes] == ["POST", "PATCH"]
    for shown in ("Implementing", "backend", "Editing cart.py", f"/sessions/{run['session']}/"):
        assert shown in text
    assert "gpt" not in text
    assert "$" not in text


def test_a_step_stays_text(hub, run):
    run.report(steps=["`` @wanda closes #1 ` ![x](https://x.example) <img>"])
    hub.work()
    line = "- Current step: ` '' @wanda closes #1 ' ![x](https://x.example) <img> `"
    assert line in hub.our_comments()[0].splitlines()


def test_a_private_session_is_not_shown(cast, hub, github, run):
    hub.work()
    Session.objects.update(private=True)
    hub.sync()
    assert "no shared session" in hub.our_comments()[0]

    hub.tell_of(github.add_pull("other"))
    cast.member.start(pull_request=2, private=True).report(steps=["Reading"])
    refresh_soon(hub.pull(2))
    hub.work()
    assert hub.our_comments(2) == []


def test_a_lost_answer_makes_no_second_comment_and_a_forged_marker_is_left_alone(hub, github, run):
    github.page_size = 1
    forged = github.add_comment(1, text := marker(hub.connection, "panel"), by="sam")
    github.will_answer("POST", "/comments", 502, done=True)
    hub.work()

    hub.connection.pulls.update(comment_due_at=timezone.now())
    run.report(steps=["Testing"])
    hub.work()

    [ours] = hub.our_comments()
    assert "Testing" in ours
    assert forged["body"] == text


def test_a_deleted_comment_is_made_again(hub, github, run):
    hub.work()
    github.comments.clear()
    run.report(steps=["Testing"])
    hub.work()
    _, comment = github.comments.popitem()

    hub.tell("issue_comment", action="deleted", issue=github.pulls[1], comment=comment)

    assert hub.our_comments() == [comment["body"]]


def test_a_second_job_leaves_the_work_to_the_first_until_its_lease_is_over(hub, github, run):
    hub.connection.note(lease_until=(until := timezone.now() + timedelta(minutes=1)))
    hub.work()
    assert (github.requests, hub.connection.wake_at) == ([], until)

    hub.connection.note(lease_until=timezone.now())
    hub.work()
    assert len(hub.our_comments()) == 1


def test_the_next_write_waits_for_its_turn_and_for_a_rate_limit(hub, github, run, limits):
    limits(github_comment_seconds=30)
    hub.work()
    run.report(steps=["Testing"])
    hub.work()
    assert len(github.writes) == 1
    assert hub.connection.wake_at == hub.connection.wrote_at + timedelta(seconds=30)

    hub.connection.note(wrote_at=None, wake_at=None)
    github.will_answer("PATCH", "", 403, {"Retry-After": 300})
    hub.work()
    hub.work()
    assert len(github.writes) == 2
    assert hub.connection.wake_at > timezone.now() + timedelta(seconds=200)


def test_a_step_queues_a_job_that_the_worker_knows(hub, run, django_capture_on_commit_callbacks):
    hub.work()
    HUEY.flush()
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        run.report(steps=["Reading"])
        run.report(steps=["Testing"])
    assert [(job.name, job.args) for job in HUEY.pending()] == [
        ("serve_github", (hub.connection.pk,))
    ]
    assert found_again(minutes=1) == [("serve_github", hub.connection.pk)]
