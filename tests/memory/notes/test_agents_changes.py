"""What agents write follows the policy."""

import pytest

from memory.models import NoteChange
from memory.notes.moving import move_note
from memory.notes.review.settling import dismiss_change, keep_change
from memory.notes.writing import append_to_note, delete_note
from tests.cast import API
from tests.memory.notes.steps import do, seen_by, stored, write
from workspaces.errors import Conflict, Forbidden, NotFound

OWN = "Agents/backend/Tips"


@pytest.fixture
def lead(cast):
    cast.acme.agents.create(name="chief", is_lead=True)
    return cast.member.start(agent="chief")


def set_policy(cast, policy):
    cast.acme.memory_policy = policy
    cast.acme.save()


def keep(person, change, **options):
    keep_change(actor=person.actor, change=change, **options)


def test_a_new_note_waits_and_then_belongs_to_its_runs_project(cast):
    run = cast.member.start(API, agent="backend")
    change = write(run, OWN)
    assert (write(run, OWN), seen_by(cast.member)) == (change, set())
    with pytest.raises(NotFound):
        keep(cast.reader, change)
    keep(cast.admin, change)
    note, version = stored(OWN), stored(OWN).versions.get()
    assert (note.project, version.editor, version.agent) == (cast.api, cast.admin.user, note.agent)
    assert NoteChange.objects.get().text == ""


def test_only_the_lead_writes_shared_notes_and_no_agent_anothers(cast, lead):
    backend = cast.member.start(agent="backend")
    for run, path in [
        (backend, "Standards/Logging"),
        (backend, "Agents/chief/Tips"),
        (lead, OWN),
        (cast.member.start(), OWN),
        (cast.outsider.start(agent="backend"), OWN),
    ]:
        with pytest.raises(Forbidden):
            write(run, path)
    assert write(lead, "Standards/Logging").status == "waiting"
    write(cast.member, OWN)
    write(cast.member, "Agents/chief/Tips")
    write(cast.member, "Clients/Globex/Terms")
    assert (seen_by(backend), seen_by(lead)) == ({OWN}, {OWN, "Agents/chief/Tips"})
    with pytest.raises(Forbidden):
        do(delete_note, backend, path=OWN)


@pytest.mark.parametrize(
    ("policy", "rule"),
    [("manual", None), ("corroborated", "corroborated"), ("trusting", "trusted")],
)
def test_the_policy_says_what_needs_no_person(cast, policy, rule):
    set_policy(cast, policy)
    for person in (cast.member, cast.admin):
        do(append_to_note, person.start(agent="backend"), path=OWN, text="Use cents.")
    if rule:
        assert (stored(OWN).versions.get().kept_by, stored(OWN).project) == (rule, cast.web)
    assert NoteChange.objects.waiting().count() == (0 if rule else 2)


def test_a_dismissed_change_is_not_proposed_again(cast):
    dismiss_change(actor=cast.member.actor, change=write(cast.member.start(agent="backend"), OWN))
    with pytest.raises(Conflict, match="dismissed"):
        write(cast.admin.start(agent="backend"), OWN)


def test_a_change_is_merged_with_later_edits_and_a_clash_goes_to_the_reviewer(cast, lead):
    write(cast.member, "Rules", "a\n\nb\n\nc")
    first, second = write(lead, "Rules", "A\n\nb\n\nc"), write(lead, "Rules", "a\n\nb\n\nsea")
    write(cast.member, "Rules", "a\n\nb\n\nC")
    keep(cast.member, first)
    assert stored("Rules").text == "A\n\nb\n\nC"
    with pytest.raises(Conflict, match="same lines"):
        keep(cast.member, second)
    keep(cast.member, second, text="All three.", version=3)
    assert stored("Rules").text == "All three."


def test_the_lead_shares_an_agents_note_which_stays_in_its_project(cast, lead):
    write(cast.member, "Agents/backend/web")
    write(cast.member, "Start", "[[Agents/backend/web]]")
    change = do(move_note, lead, path="Agents/backend/web", to="Standards/Web")
    assert stored("Agents/backend/web")
    keep(cast.member, change)
    assert (stored("Standards/Web").project, stored("Standards/Web").agent) == (cast.web, None)
    assert stored("Start").text == "[[Standards/Web]]"


def test_an_agent_cannot_untie_a_note(cast):
    set_policy(cast, "trusting")
    write(cast.member, OWN, project="web")
    assert write(cast.member.start(agent="backend"), OWN, "Bare.").project == cast.web
