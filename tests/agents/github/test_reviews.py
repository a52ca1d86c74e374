import pytest

from agents.models import Run
from memory.models import Memory, Source
from tests.calls import WEB
from tests.github import account

LESSON = "Round prices only when they are shown."


def test_a_linked_writers_request_for_changes_sends_the_agent_back_once(cast, hub):
    told = hub.managed_pull()
    review = hub.review(told, "changes_requested", LESSON, on_lines=[("cart.py", 7, "Use cents.")])
    hub.tell("pull_request_review", action="submitted", pull_request=told, review=review, again=1)
    hub.sync()

    stored, run = hub.pull().reviews.get(), hub.pull().runs.get()
    assert (stored.author, stored.text) == ("member", f"{LESSON}\n\n`cart.py:7`: Use cents.")
    assert (run.kind, run.user) == ("revise", cast.member.user)
    assert set(Memory.objects.values_list("text", flat=True)) == {LESSON, "Use cents."}


def test_a_review_has_only_its_own_comments_and_an_outdated_one_keeps_its_line(hub, github):
    told, github.page_size = github.add_pull(), 1
    github.add_review(told, "commented", by="sam", on_lines=[("cart.py", 1, "A stranger's.")])
    review = github.add_review(told, "commented", on_lines=[("cart.py", None, "Use cents.")])
    review["comments"][0]["original_line"] = 7

    hub.tell("pull_request_review", action="submitted", pull_request=told, review=review)

    assert hub.pull().reviews.get().text == "`cart.py:7`: Use cents."


def test_an_unlinked_writer_is_shown_and_suggests_but_starts_and_corroborates_nothing(cast, hub):
    told = hub.managed_pull()
    hub.review(told, "changes_requested", LESSON, by="walter")
    assert not hub.pull().runs.exists()
    assert hub.pull().reviews.get().author == "walter (GitHub)"
    assert Source.objects.get(user=None).evidence.text == f"walter on GitHub: {LESSON}"
    assert cast.reader.list(f"{WEB}/pulls/1/reviews", "text") == [LESSON]

    hub.review(told, "changes_requested", LESSON)
    assert (Source.objects.count(), Memory.objects.get().status) == (2, "candidate")


@pytest.mark.parametrize("who", ["a reader", "a stranger", "a new owner of a login", "a former"])
def test_a_review_without_write_access_is_left_out(hub, github, who):
    told = hub.managed_pull()
    by = {"a reader": "rita", "a stranger": "sam"}.get(who, "wanda")
    review = github.add_review(told, "changes_requested", LESSON, by=by)
    if who == "a former":
        del github.permissions["wanda"]
    if who == "a new owner of a login":
        review["user"] = account("sam") | {"login": "wanda"}

    hub.tell("pull_request_review", action="submitted", pull_request=told, review=review)

    assert [rows.count() for rows in (hub.pull().reviews, Run.objects, Memory.objects)] == [0, 0, 0]


def test_a_request_that_its_authors_approval_overtook_starts_nothing(hub, github):
    told = hub.managed_pull()
    first = github.add_review(told, "changes_requested", LESSON)
    first["submitted_at"] = "2020-01-01T00:00:00Z"
    hub.review(told, "approved")
    hub.tell("pull_request_review", action="submitted", pull_request=told, review=first)

    assert [review.verdict for review in hub.pull().reviews.all()] == ["request_changes", "approve"]
    assert not hub.pull().runs.exists()


def test_an_edit_and_a_dismissal_reach_the_review(hub, github):
    review = hub.review(told := github.add_pull(), "changes_requested", "Tpyo")
    review["body"] = "Typo"
    hub.tell("pull_request_review", action="edited", pull_request=told, review=review)
    review["state"] = "dismissed"
    hub.tell("pull_request_review", action="dismissed", pull_request=told, review=review)

    assert list(hub.pull().reviews.values_list("verdict", "text")) == [("comment", "Typo")]


def test_a_reviewer_is_told_when_no_agent_can_be_sent_back(cast, hub):
    cast.acme.agents.update(harness="")
    hub.review(hub.managed_pull(), "changes_requested", LESSON)
    assert hub.pull().reviews.exists()
    assert "could not send the agent back" in hub.our_comments()[0]
