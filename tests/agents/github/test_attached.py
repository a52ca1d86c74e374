from datetime import timedelta

import pytest
from django.utils import timezone

from agents.models import Run
from billing.models import Usage
from sessions.models import Session
from tests.connector_calls import attach


def work_on(cast, branch):
    run = attach(cast.member.agent)
    run.report(steps=["Reading"], usage=[{"key": "u", "model": "gpt-5", "input_tokens": 10}])
    run.report(diagnostics={"branch": branch})
    return run


@pytest.mark.parametrize("first", ["the run", "the pull request"])
def test_an_attached_run_gets_the_pull_request_of_its_branch(cast, hub, github, first):
    told = github.add_pull("42")
    steps = [lambda: work_on(cast, "42"), lambda: hub.tell_of(told, "opened")]
    for step in steps if first == "the run" else steps[::-1]:
        step()
    hub.work()

    assert Run.objects.get().pull_request == Session.objects.get().pull_request == hub.pull()
    assert Usage.objects.get().pull_request == 1
    assert "Reading" in hub.our_comments()[0]


def test_a_private_session_is_matched_and_stays_private(cast, hub, github):
    work_on(cast, "cart")
    Session.objects.update(private=True)
    hub.tell_of(github.add_pull(), "opened")

    assert Session.objects.get(private=True).pull_request == hub.pull()
    assert (Usage.objects.get().pull_request, hub.our_comments()) == (None, [])


def test_the_default_branch_a_fork_and_an_old_session_match_nothing(cast, hub, github):
    run = work_on(cast, "main")
    hub.tell_of(github.add_pull("main", base="release"))
    run.report(diagnostics={"branch": "cart"})
    fork = github.add_pull()
    fork["head"]["repo"] = None
    hub.tell_of(fork)
    Session.objects.update(last_activity_at=timezone.now() - timedelta(days=8))
    hub.tell_of(github.add_pull())

    assert Session.objects.get().pull_request is None
