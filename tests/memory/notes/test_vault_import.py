"""What an import stores, and what it leaves."""

import pytest
from django.db import connection

from memory.models import Folder, NoteVersion
from memory.notes.vaults import importing
from tests.cast import MADE_UP_KEY
from tests.memory.notes.steps import seen_by, stored, write
from tests.memory.notes.zips import exported, imported, skipped, unzipped
from workspaces.errors import Invalid
from workspaces.models import JournalEntry


def test_importing_twice_changes_nothing(cast):
    vault = {"A.md": "One\r\n", "Deep/B.md": "", "Empty/": "", "Projects/web/Notebook.md": "Hi"}
    assert imported(cast.member, vault).summary == "3 new, 1 new empty folder."
    before = [model.objects.count() for model in (NoteVersion, Folder, JournalEntry)]

    assert imported(cast.member, vault, replace=True).summary == "3 unchanged."
    assert [model.objects.count() for model in (NoteVersion, Folder, JournalEntry)] == before


@pytest.mark.parametrize("path", ["Standards/Logging", "Projects/web/Notebook"])
def test_other_text_is_replaced_only_when_asked_and_stays_in_the_history(cast, path):
    write(cast.member, path, "Ours.")
    vault = {f"{path.lower()}.md": "Theirs."}
    assert imported(cast.member, vault).differing == [path]
    assert imported(cast.member, vault, replace=True, dry_run=True).replaced == [path]
    assert stored(path).text == "Ours."

    assert imported(cast.member, vault, replace=True).replaced == [path]
    assert [version.text for version in stored(path).versions.all()] == ["Theirs.", "Ours."]


def test_a_secret_is_skipped_by_rule_and_place(cast):
    vault = {"Keys.md": f"Fine.\n\nUse {MADE_UP_KEY}", f"{MADE_UP_KEY}.md": "", "Ok.md": ""}
    report = imported(cast.member, vault | {f"{MADE_UP_KEY}.png": ""})

    reasons = {each.file: each.reason for each in report.skipped}
    assert "GitHub" in reasons["Keys.md"]
    assert "line 3" in reasons["Keys.md"]
    assert (len(reasons), MADE_UP_KEY[4:] in repr(report)) == (3, False)
    assert seen_by(cast.admin) == {"Ok"}


def test_an_import_has_only_its_persons_rights(cast):
    write(cast.member, "Hidden", "Theirs.", project="api")
    vault = {
        "Hidden.md": "Mine.",
        "Projects/web/Deploy.md": "",
        "Projects/api/Deploy.md": "",
        "Projects/api/Empty/": "",
        "Tied.md": "---\nproject: api\n---\n",
        "Agents/nobody/Habits.md": "",
    }
    assert skipped(imported(cast.reader, vault, replace=True)).keys() == vault.keys()
    assert (seen_by(cast.admin), stored("Hidden").version) == ({"Hidden"}, 1)
    with pytest.raises(Invalid, match="write role"):
        imported(cast.reader, vault, into="Projects/web")


def test_an_export_holds_only_what_its_reader_sees(cast):
    for path in ("Projects/api/Rates", "Agents/backend/api", "Projects/web/Deploy"):
        write(cast.member, path)
    write(cast.member, "Merger/Plan", project="api")

    names = " ".join(unzipped(exported(cast.reader)))
    assert ("web/Deploy.md" in names, "api" in names, "Merger" in names) == (True, False, False)


def test_a_projects_notes_do_not_open_up_where_the_project_is_missing(cast):
    write(cast.member, "Projects/api/Rates")
    write(cast.member, "Agents/backend/api")
    export = exported(cast.member)
    cast.api.delete()

    report = imported(cast.member, export)
    assert set(skipped(report).values()) == {"unknown_project"}
    assert seen_by(cast.admin) == set()


def test_nor_in_another_folder(cast):
    write(cast.member, "Projects/api/Rates")
    imported(cast.member, exported(cast.member), into="Old")
    assert stored("Old/Projects/api/Rates").project == cast.api
    assert "api" not in " ".join(unzipped(exported(cast.reader)))


def test_the_lock_is_let_go_between_turns(committed_cast, monkeypatch):
    pauses = []
    monkeypatch.setattr(importing, "TURN_SECONDS", 0)
    monkeypatch.setattr(
        importing.time, "sleep", lambda _: pauses.append(connection.in_atomic_block)
    )
    assert imported(committed_cast.member, {"A.md": "", "B.md": ""}).created == ["A", "B"]
    assert pauses == [False]
