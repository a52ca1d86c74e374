"""Agents' changes in the review queue, in the API and under the policy."""

from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.models import NoteChange
from memory.notes.moving import move_note
from memory.notes.writing import append_to_note
from memory.review.promoting import promote_now
from sessions.models import Session
from tests.cast import API, MADE_UP_KEY
from tests.memory.notes.steps import do, stored, write
from tests.memory.notes.test_agents_changes import set_policy

QUEUE, WEB_QUEUE = "/w/acme/context/review/", "/p/acme/web/memory/review/"
CHANGES = "/workspaces/acme/note-changes"


@pytest.fixture
def lead(cast):
    cast.acme.agents.create(name="chief", is_lead=True)
    write(cast.member, "Rules", "Tabs")
    return cast.member.start(agent="chief")


def address(change, verb):
    return f"/w/acme/note-changes/{change.pk}/{verb}/"


def press(person, change, verb, **form):
    return person.pages.post(address(change, verb), form, follow=True).text


def test_a_change_waits_as_a_diff_and_keeping_it_says_how_to_undo_that(cast, lead):
    change = write(lead, "Rules", "<b>Spaces</b>")
    for queue in (QUEUE, WEB_QUEUE):
        page = cast.member.read(queue)
        assert '"removed">Tabs<' in page
        assert '"added">&lt;b&gt;Spaces&lt;/b&gt;<' in page
        assert "every member of Acme" in page
        assert lead.path in page
        assert "1 to review" in page
    assert "restore the version before it" in press(cast.member, change, "keep", version=1)
    assert stored("Rules").text == "<b>Spaces</b>"
    assert "Nothing to review" in cast.member.read(QUEUE)


def test_a_change_shows_to_its_projects_readers_and_only_its_writers_settle_it(cast, lead):
    change = write(lead, "Plan")
    write(cast.member.start(API, agent="chief"), "Rules", "Hidden")
    page = cast.reader.read(WEB_QUEUE)
    assert "members who can read web" in page
    assert address(change, "keep") not in page
    assert "Nothing to review" in cast.reader.read(QUEUE)
    assert cast.reader.pages.get(address(change, "edit")).status_code == 403
    assert "Dismissed" in press(cast.member, change, "dismiss")


def test_a_private_sessions_run_is_not_named(cast, lead):
    write(lead, "Rules", "Spaces")
    Session.objects.update(private=True)
    cast.acme.projects.filter(slug="web").update(public=True)
    assert lead["id"] not in cast.reader.read(QUEUE)
    assert cast.reader.list(CHANGES, "run") == [None]
    assert cast.member.list(CHANGES, "run") == [lead["id"]]


def test_the_readers_are_those_of_the_note_as_it_is_now(cast, lead):
    write(cast.member, "Plan", "a\n\nb", project="web")
    do(append_to_note, lead, path="Plan", text="c")
    write(cast.member, "Plan", "a\n\nb")
    assert cast.member.list(CHANGES, "project") == [None]


def test_nothing_is_kept_on_a_note_that_the_reviewer_has_not_seen(cast, lead):
    change = do(append_to_note, lead, path="Rules", text="More")
    write(cast.member, "Rules", "Spaces")
    assert "has changed since this page showed it" in press(cast.member, change, "keep", version=1)
    page = press(cast.member, change, "edit", version=1, text="My wording")
    assert "My wording</textarea>" in page
    assert '"added">Spaces<' in page
    assert 'name="version" value="2"' in page
    assert stored("Rules").text == "Spaces"


def test_a_clash_needs_an_edit_and_a_refusal_keeps_what_was_typed(cast, lead):
    change = write(lead, "Rules", "Spaces")
    write(cast.member, "Rules", "Either")
    assert ">Keep</button>" not in cast.member.read(QUEUE)
    marked = cast.member.pages.get(address(change, "edit")).context["form"]["text"].value()
    assert "still marked" in press(cast.member, change, "edit", version=2, text=marked)
    assert f"{MADE_UP_KEY}</textarea>" in press(
        cast.member, change, "edit", version=2, text=MADE_UP_KEY
    )
    press(cast.member, change, "edit", version=2, text="Both")
    assert stored("Rules").text == "Both"
    assert "kept already" in press(cast.admin, change, "edit", version=2, text="Neither")


def test_an_addition_that_no_longer_fits_can_be_shortened(cast, lead, settings):
    change = do(append_to_note, lead, path="Rules", text="And spaces too")
    settings.LIMITS = replace(settings.LIMITS, note_chars=15)
    assert "The limit is 15." in cast.member.read(QUEUE)
    cast.member.post(f"{CHANGES}/{change.pk}/keep", {}, expect=400)
    cast.member.post(f"{CHANGES}/{change.pk}/keep", {"text": "Tabs, spaces"})
    assert stored("Rules").text == "Tabs, spaces"


def test_the_api_lists_keeps_and_dismisses(cast, lead):
    write(lead, "Rules", "Spaces")
    do(move_note, lead, path="Rules", to="Standards/Rules")
    edit, move = cast.member.list(CHANGES)
    assert edit["diff"] == [
        {"kind": "removed", "text": "Tabs"},
        {"kind": "added", "text": "Spaces"},
    ]
    assert (move["note"], move["path"], move["diff"]) == ("Rules", "Standards/Rules", [])
    lead.api.get(CHANGES, expect=403)
    lead.api.post(f"{CHANGES}/{edit['id']}/keep", {}, expect=404)
    cast.member.post(f"{CHANGES}/{move['id']}/keep", {"text": "Lost"}, expect=400)
    assert cast.member.post(f"{CHANGES}/{move['id']}/keep", {"version": 1})["status"] == "kept"
    assert cast.member.post(f"{CHANGES}/{edit['id']}/dismiss")["status"] == "dismissed"
    assert stored("Standards/Rules").text == "Tabs"


def test_the_queue_makes_as_many_queries_for_many_changes_as_for_few(cast, lead):
    def queries_with(numbers):
        for number in numbers:
            write(lead, f"New {number}")
            write(lead, "Rules", f"Spaces: {number}")
        with CaptureQueriesContext(connection) as queries:
            cast.member.read(QUEUE)
        return len(queries)

    cast.member.read(QUEUE)  # which signs in
    assert queries_with([0]) == queries_with(range(1, 7))
    assert "New 6" in cast.member.read(f"{QUEUE}?changes=9")


def test_a_sweep_keeps_what_a_new_policy_allows_and_leaves_a_clash(cast, lead):
    def sweep(*flags):
        said = StringIO()
        call_command("promote_candidates", *flags, stdout=said, stderr=said)
        return said.getvalue()

    write(lead, "Plan")
    clashing = write(lead, "Rules", "Spaces")
    write(cast.member, "Rules", "Either")
    assert "Kept 0 candidates." in sweep()
    set_policy(cast, "trusting")
    assert "Would keep 2 candidates." in sweep("--dry-run")
    assert f"{clashing.pk} in acme, a change to 'Rules' still waits." in sweep()
    assert stored("Plan").versions.get().kept_by == "trusted"
    assert promote_now(actor=cast.admin.actor, workspace=cast.acme).unfit_changes == 1


def test_no_rule_keeps_the_change_of_someone_who_has_left(cast, lead):
    write(lead, "Plan")
    set_policy(cast, "trusting")
    cast.acme.memberships.filter(user=cast.member.user).delete()
    assert promote_now(actor=cast.admin.actor, workspace=cast.acme).kept == 0
    assert NoteChange.objects.waiting().exists()
