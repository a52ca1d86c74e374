"""People's writes and moves."""

import pytest

from memory.models import Folder, Note
from memory.notes.access import history_of
from memory.notes.moving import create_folder, delete_folder, move_folder, move_note
from memory.notes.resolving import backlinks_of
from memory.notes.writing import append_to_note, delete_note, restore_note, write_note
from tests.cast import MADE_UP_KEY
from tests.memory.notes.steps import do, seen_by, stored, write
from workspaces.errors import Conflict, Forbidden, Invalid, NotFound


def test_an_edit_names_its_version_and_a_repeat_changes_nothing(cast):
    do(write_note, cast.member, path="Standards/Logging.md", text="One.")
    for version in (None, 2):
        with pytest.raises(Conflict, match="version 1"):
            do(write_note, cast.admin, path="standards/logging", text="Two.", version=version)
    for _ in range(2):
        note = do(write_note, cast.admin, path="standards/logging", text="Two.", version=1)
    assert (note.path, note.version) == ("Standards/Logging", 2)
    assert restore_note(actor=cast.member.actor, note=note, number=1, version=2).text == "One."


@pytest.mark.parametrize("path", ["", "a//b", "../x", "a/./b", "a\\b", "a#b", "a\nb", "Agents/x"])
def test_a_path_that_could_not_be_a_file_or_a_link_is_refused(cast, path):
    with pytest.raises(Invalid):
        write(cast.member, path)


def test_a_secret_is_refused_without_being_repeated(cast):
    with pytest.raises(Invalid) as refused:
        write(cast.member, "Keys", f"Use {MADE_UP_KEY}")
    assert (refused.value.code, MADE_UP_KEY in refused.value.message) == ("secret", False)


def test_a_note_is_as_private_as_the_project_of_its_property_or_its_folder(cast):
    write(cast.member, "Standards/All")
    write(cast.member, "Standards/Theirs", project="api")
    write(cast.member, "projects/API/Runbook")
    write(cast.member, "Projects/web/Runbook")
    assert seen_by(cast.reader) == {"Standards/All", "Projects/web/Runbook"}
    assert "Projects/api/Runbook" in seen_by(cast.member)
    assert seen_by(cast.outsider) == seen_by(cast.rival) == set()
    with pytest.raises(Forbidden):
        write(cast.reader, "Projects/web/Runbook", "Mine.")
    with pytest.raises(Invalid, match="see no one project"):
        write(cast.reader, "Mine", project="api")
    with pytest.raises(Invalid, match="belongs to the project web"):
        write(cast.member, "Projects/web/Other", project="api")


def test_neither_a_move_nor_a_later_version_publishes_what_was_private(cast):
    write(cast.member, "Projects/api/Runbook", "The secret plan.")
    note = do(move_note, cast.member, path="Projects/api/Runbook", to="Standards/Runbook")
    assert (note.text, seen_by(cast.reader)) == ("---\nproject: api\n---\nThe secret plan.", set())
    note = write(cast.member, "Standards/Runbook", "For all.")
    assert [version.text for version in history_of(cast.reader.actor, note)] == ["For all."]


@pytest.mark.parametrize(
    ("folder", "tie"), [("Projects/api", "project: api"), ("Clients/Globex", "client: Globex")]
)
def test_a_restored_version_keeps_the_tie_that_its_folder_gave_it(cast, folder, tie):
    write(cast.member, f"{folder}/Runbook", "The secret plan.")
    note = do(move_note, cast.member, path=f"{folder}/Runbook", to="Standards/Runbook")
    note = write(cast.member, note.path, "For all.")

    note = restore_note(actor=cast.member.actor, note=note, number=1, version=3)
    assert note.text == f"---\n{tie}\n---\nThe secret plan."


def test_a_move_rewrites_the_links_that_need_it_and_nothing_else(cast):
    write(cast.member, "Standards/Logging", "See [[Logging#Levels]].")
    links = "[[logging|logs]] [[Standards/Logging#Levels]] `[[Logging]]`\n```\n[[Logging]]\n```"
    write(cast.member, "Hidden", links, project="api")
    write(cast.member, "Projects/web/Notebook", "Read [[Logging]].")
    do(move_note, cast.reader, path="Standards/Logging", to="Ops/Logs")

    assert stored("Hidden").text.endswith(
        "[[Logs|logs]] [[Ops/Logs#Levels]] `[[Logging]]`\n```\n[[Logging]]\n```"
    )
    assert stored("Ops/Logs").text == "See [[Logs#Levels]]."
    assert backlinks_of(cast.reader.actor, stored("Ops/Logs")) == ["Projects/web/Notebook"]
    assert len(backlinks_of(cast.member.actor, stored("Ops/Logs"))) == 2


def test_a_link_keeps_its_note_when_a_namesake_moves_closer(cast):
    write(cast.member, "Deep/Down/Setup")
    write(cast.member, "Other")
    write(cast.member, "Start", "[[Setup]]")
    do(move_note, cast.member, path="Other", to="Setup")
    assert stored("Start").text == "[[Deep/Down/Setup]]"


def test_a_folder_moves_and_goes_with_what_its_mover_sees(cast):
    write(cast.member, "Ops/Deploy/Steps")
    write(cast.member, "Ops/Theirs", project="api")
    write(cast.member, "Start", "[[Ops/Deploy/Steps]]")
    do(create_folder, cast.member, path="ops/Empty")
    do(move_folder, cast.reader, path="Ops", to="Standards/Ops")
    assert seen_by(cast.member) == {"Standards/Ops/Deploy/Steps", "Ops/Theirs", "Start"}
    assert stored("Start").text == "[[Standards/Ops/Deploy/Steps]]"
    assert Folder.objects.get(path="Standards/Ops/Empty").shows_empty
    with pytest.raises(NotFound):
        do(delete_folder, cast.reader, path="Ops")
    assert do(delete_folder, cast.reader, path="Standards/Ops") == 1
    do(move_folder, cast.member, path="Ops", to="OPS")
    assert seen_by(cast.member) == {"OPS/Theirs", "Start"}


def test_what_is_fixed_or_taken_does_not_move(cast):
    for path in ("One", "Two", "Projects/web/Notebook", "Ops/Three"):
        write(cast.member, path)
    for action, path, to in [
        (move_note, "One", "two"),
        (move_note, "One", "Projects/later/Notebook"),
        (move_note, "Projects/web/Notebook", "Four"),
        (move_folder, "Projects/web", "Web"),
        (move_folder, "Standards", "Rules"),
        (move_folder, "Ops", "Ops/Inner"),
    ]:
        with pytest.raises((Conflict, Invalid)):
            do(action, cast.member, path=path, to=to)
    assert seen_by(cast.member) == {"One", "Two", "Projects/web/Notebook", "Ops/Three"}


def test_an_addition_makes_the_note_and_is_added_once(cast):
    for text in ("- One", "- Two", "- Two", "Three."):
        note = do(append_to_note, cast.member, path="List", text=text)
    assert note.text == "- One\n- Two\n\nThree.\n"
    do(delete_note, cast.member, path="List")
    assert not Note.objects.exists()
