import pytest

from agents.models import GitHubDelivery, Run
from tests.calls import WEB


def test_a_comment_on_an_issue_starts_one_run_for_its_person(cast, hub, github):
    issue = github.add_issue(body="Totals are off.")
    comment = hub.say(issue, "/watchkeep implement backend\r\nKeep the API.")
    hub.tell("issue_comment", action="created", issue=issue, comment=comment, again=1)

    run = Run.objects.get()
    assert (run.origin, run.user, run.agent.name) == ("managed", cast.member.user, "backend")
    assert (run.task.key, run.prompt) == ("#1", "Fix the cart\n\nTotals are off.\n\nKeep the API.")
    assert hub.our_comments() == []


@pytest.mark.parametrize("kind", ["review", "revise", "update"])
def test_a_comment_on_a_pull_request_starts_its_kind(hub, github, kind):
    hub.say(github.add_pull(), f"/watchkeep {kind}")
    assert hub.pull().runs.get().kind == kind


def test_whoever_cannot_write_in_both_places_gets_one_and_the_same_answer(cast, hub, github):
    cast.admin.post(f"{WEB}/github/accounts", {"login": "rita", "user": "admin"})
    cast.admin.post(f"{WEB}/github/accounts", {"login": "walter", "user": "reader"})
    issue = github.add_issue()

    for login in ("rita", "walter", "sam", "sam"):
        hub.say(issue, "/watchkeep implement", by=login)

    answers = [text.partition("\n")[2] for text in hub.our_comments()]
    assert (len(answers), len(set(answers)), Run.objects.count()) == (3, 1, 0)


def test_nothing_starts_while_github_does_not_say_who_may_write(hub, github):
    github.will_answer("GET", "/permission", 403)
    hub.say(github.add_issue(), "/watchkeep implement")
    assert not Run.objects.exists()


def test_a_refusal_is_answered_once_and_its_detail_stays_here(cast, hub, github):
    cast.acme.agents.update(harness="")
    comment = hub.say(issue := github.add_issue(), "/watchkeep implement")
    hub.tell("issue_comment", action="created", issue=issue, comment=comment, again=1)

    [answer] = hub.our_comments()
    assert "did not start" in answer
    assert "harness" not in answer
    assert "harness" in hub.connection.last_error


def test_our_answers_quotations_and_edits_are_no_commands(hub, github):
    comment = hub.say(issue := github.add_issue(), "/watchkeep review")
    [usage] = hub.our_comments()

    hub.say(issue, usage, by="bot")
    hub.say(issue, "> /watchkeep implement")
    edited = comment | {"body": "/watchkeep implement"}
    hub.tell("issue_comment", action="edited", issue=issue, comment=edited)

    assert (GitHubDelivery.objects.count(), Run.objects.count()) == (1, 0)
