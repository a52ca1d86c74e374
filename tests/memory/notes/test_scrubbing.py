"""Clearing notes, and erasing a leaked string from them."""

import pytest

from agents.retention.erasing import erase_text
from memory.models import Folder, Note, NoteChange, NoteTerms, NoteVersion, Reference
from memory.notes.learned import lines_of
from memory.notes.moving import create_folder, move_note
from memory.notes.terms import coded
from memory.notes.writing import write_note
from tests.cast import WEB
from tests.memory.notes.steps import do, learn, seen_by, stored, write

LEAK = "marmalade7"


def test_clearing_takes_a_projects_notes_wherever_they_are_and_no_others(cast):
    learn(cast, "Seed the clock.")
    for path in ("Projects/web/Ops/Deploy", "Agents/backend/web", "Projects/web/Notebook"):
        write(cast.member, path)
    for path in ("Standards/Ours", "Decisions/Queue"):
        write(cast.member, path, project="web")
    write(cast.member, "Standards/Shared")
    write(cast.member, "Projects/api/Theirs")
    do(create_folder, cast.member, path="Projects/web/Empty")
    do(write_note, cast.member.start(agent="backend"), path="Agents/backend/New", text="Hm.")

    body = {"parts": ["notes"], "keep_decisions": True}
    asked = cast.admin.post(f"{WEB}/clear", body | {"dry_run": True})
    write(cast.member, "Projects/web/Since")
    done = cast.admin.post(f"{WEB}/clear", body | {"as_of": asked["as_of"]})

    assert done["counts"] == asked["counts"]
    assert {name: n for name, n in done["counts"].items() if n} == {"notes": 3, "note_changes": 1}
    assert set(Note.objects.exclude(text="").values_list("path", flat=True)) == {
        "Projects/web/Notebook",
        "Projects/web/Since",
        "Decisions/Queue",
        "Standards/Shared",
        "Projects/api/Theirs",
    }
    assert not Folder.objects.filter(path__startswith="Projects/web/")
    assert len(lines_of(cast.member.actor, stored("Agents/backend/web"))) == 1


def test_a_workspace_clears_the_notes_of_no_project(cast):
    write(cast.member, "Standards/Shared")
    write(cast.member, "Standards/Ours", project="web")
    assert "Notes (1)" in cast.admin.read("/w/acme/settings/data/")

    cast.admin.post("/workspaces/acme/clear", {"parts": ["notes"]})
    assert seen_by(cast.admin) == {"Standards/Ours"}


def test_erasing_reaches_text_history_index_and_proposals(cast):
    write(cast.member, "Standards/Now", f"Use #{LEAK} and [[{LEAK}]].")
    write(cast.member, "Projects/web/Notebook", f"Use {LEAK}.")
    write(cast.member, f"Named {LEAK}", f"Once {LEAK}.")
    write(cast.member, f"Named {LEAK}", "No more.")
    do(write_note, cast.member.start(agent="backend"), path="Agents/backend/New", text=LEAK)

    asked = do(erase_text, cast.admin, text=LEAK, dry_run=True)
    assert (asked.places, asked.still_in_memory) == (4, 1)
    assert LEAK in stored("Standards/Now").text

    do(move_note, cast.member, path=f"Named {LEAK}", to="Renamed")
    erased = do(erase_text, cast.admin, text=LEAK)
    assert (erased.places, erased.still_in_memory) == (4, 0)
    assert stored("Projects/web/Notebook").text == "Use [erased]."
    for model in (Note, NoteVersion, NoteChange, Reference):
        assert LEAK not in str(list(model.objects.values()))
    assert not any(coded(LEAK) in bytes(terms.words) for terms in NoteTerms.objects.all())


@pytest.mark.parametrize("leak", [LEAK, f"project: api\nlogin: {LEAK}"])
def test_a_note_stays_private_and_editable_when_erasing_breaks_its_properties(cast, leak):
    write(cast.member, "Runbook", project="api", login=f"{LEAK} at night")
    do(erase_text, cast.admin, text=leak)

    note = write(cast.member, "Runbook", stored("Runbook").text + " More.")
    assert (LEAK in note.text, note.project) == (False, cast.api)
