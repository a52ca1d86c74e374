"""What the tree holds for each reader, and the forms that rearrange it."""

import re
from html import unescape

from memory.notes.moving import create_folder
from memory.notes.tree import ROWS_AT_ONCE
from tests.memory.notes.steps import do, seen_by, stored, write

NOTES = "/w/acme/notes"


def rows(person, address):
    return list(map(unescape, re.findall('data-path="([^"]*)"', person.read(NOTES + address))))


def send(person, address, **form):
    return person.pages.post(NOTES + address, form, follow=True)


def test_a_new_workspace_has_its_folders_and_a_notebook_for_each_project(cast):
    assert rows(cast.member, "/") == ["Projects", "Clients", "Standards", "Decisions", "Agents"]
    assert rows(cast.member, "/tree/?folder=Projects/web") == ["Projects/web/Notebook"]
    assert rows(cast.member, "/tree/?folder=Agents") == ["Agents/backend"]
    assert "No notes yet" in cast.member.read(f"{NOTES}/")
    assert "This folder is empty" in cast.member.read(f"{NOTES}/folder/standards")


def test_folders_come_first_and_numbers_count(cast):
    for name in ("step 10", "Step 2", "Zoo/Keys"):
        write(cast.member, f"Standards/{name}")

    listed = rows(cast.member, "/tree/?folder=Standards")
    assert listed == ["Standards/Zoo", "Standards/Step 2", "Standards/step 10"]


def test_a_folder_that_holds_only_hidden_notes_is_hidden(cast):
    write(cast.member, "Merger/Plan", project="api")

    assert "Merger" in rows(cast.member, "/")
    assert "Merger" not in cast.reader.read(f"{NOTES}/") + cast.reader.read(f"{NOTES}/new/")
    for page in ("folder/", "move-folder/", "delete-folder/", "tree/?folder="):
        assert cast.reader.pages.get(f"{NOTES}/{page}Merger").status_code == 404


def test_slashes_alone_name_no_folder(cast):
    for page in ("folder", "move-folder", "delete-folder"):
        assert cast.member.pages.get(f"{NOTES}/{page}//").status_code == 404


def test_the_way_to_a_note_is_open_even_in_a_long_folder_and_so_are_remembered_folders(cast):
    for number in range(ROWS_AT_ONCE + 2):
        write(cast.member, f"Log/Day {number}")
    cast.member.pages.cookies["open_folders"] = "Agents%7CNowhere"
    address = f"/read/Log/Day {ROWS_AT_ONCE + 1}"

    assert rows(cast.member, address)[-4:] == ["Agents/backend", "Log", "Log/Day 50", "Log/Day 51"]
    assert "50 earlier…" in cast.member.read(NOTES + address)
    assert "2 more…" in cast.member.read(f"{NOTES}/folder/Log")


def test_a_move_rewrites_links_and_a_refused_one_keeps_the_name(cast):
    write(cast.member, "Old")
    write(cast.member, "Index", "[[Old|see]]")

    refused = send(cast.member, "/move/Old", name="index", folder="")
    assert "A note has that path" in refused.text
    assert 'value="index"' in refused.text

    moved = send(cast.member, "/move/Old", name="50% & é", folder="Standards")
    assert "Old is now Standards/50% &amp; é." in moved.text
    assert stored("Index").text == "[[50% & é|see]]"


def test_a_folder_is_made_and_moved_but_not_into_itself(cast):
    send(cast.member, "/new-folder/", name="Ops/Backups", folder="Standards")
    write(cast.member, "Standards/Ops/Pager")

    assert 'value="Standards/Ops' not in cast.member.read(f"{NOTES}/move-folder/Standards/Ops")
    refused = send(cast.member, "/move-folder/Standards/Ops", name="x", folder="Standards/Ops")
    assert "cannot go into itself" in refused.text

    send(cast.member, "/move-folder/Standards/Ops", name="Running", folder="")
    assert rows(cast.member, "/tree/?folder=Running") == ["Running/Backups", "Running/Pager"]


def test_deleting_a_note_says_what_goes_and_asks_again_if_it_changed(cast):
    write(cast.member, "Lone/Old")
    write(cast.member, "Index", "[[Old]]")
    question = cast.member.read(f"{NOTES}/delete/Lone/Old")
    assert "history of 1 version. Links in 1 other note" in question

    write(cast.admin, "Lone/Old", "Just written.")
    assert "Not deleted" in send(cast.member, "/delete/Lone/Old", version=1).text
    assert "Lone/Old is deleted." in send(cast.member, "/delete/Lone/Old", version=2).text
    assert seen_by(cast.admin) == {"Index"}


def test_deleting_a_folder_counts_its_notes_and_asks_again_if_more_came(cast):
    do(create_folder, cast.member, path="Old")
    write(cast.member, "Old/Deep/One")
    assert "with the 1 note in it" in cast.member.read(f"{NOTES}/delete-folder/Old")

    write(cast.admin, "Old/Two")
    assert "with the 2 notes in it" in send(cast.member, "/delete-folder/Old", notes=1).text
    assert len(seen_by(cast.admin)) == 2
    send(cast.member, "/delete-folder/Old", notes=2)
    assert seen_by(cast.admin) == set()
