"""Whatever stops a save, the text stays. And what the editor offers to link."""

import re
from html import unescape

import pytest

from memory.notes.moving import move_note
from memory.notes.writing import delete_note
from tests.cast import MADE_UP_KEY
from tests.memory.notes.steps import do, seen_by, stored, write
from tests.memory.notes.test_tree import NOTES, send


class Editor:
    """One person's open editor, which sends what a browser would."""

    def __init__(self, person, address):
        self.person, self.page = person, person.read(NOTES + address)

    @property
    def text(self):
        return unescape(re.search("<textarea.*?>\n(.*)</textarea>", self.page, re.DOTALL)[1])

    def save(self, text, **fields):
        action, form = re.search(
            r'action="(\S+)" class="form editor"(.*)', self.page, re.S
        ).groups()
        sent = dict(re.findall(r'<input type="\w+" name="(\w+)" value="([^"]*)"', form))
        sent |= {"text": text.replace("\n", "\r\n"), **fields}
        response = self.person.pages.post(action, sent)
        self.page = response.text.replace("\r\n", "\n")
        return response.status_code


@pytest.fixture
def editor(cast):
    write(cast.member, "Rules", "One\nTwo\nThree")
    return Editor(cast.member, "/edit/Rules")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"\nUse {MADE_UP_KEY}", "secret"),
        ("---\nproject: [web\n---\n</textarea>", "cannot be read"),
        ("---\nproject: nowhere\n---\n", "no one project of that name"),
        ("word " * 40_001, "The limit is 200,000"),
        ("a\0b", "Null characters"),
    ],
    ids=["a secret", "bad properties", "no such project", "too long", "a NUL"],
)
def test_a_refused_save_names_the_cause_and_keeps_the_text(cast, editor, text, cause):
    for each in (editor, Editor(cast.member, "/new/?path=Standards/Fresh")):
        assert each.save(text) == 400
        assert cause in re.search('class="error".*', each.page)[0]
        assert each.text == text
    assert (seen_by(cast.admin), stored("Rules").version) == ({"Rules"}, 1)


def test_a_new_note_replaces_none_and_needs_the_right_to_its_folder(cast, editor):
    new = Editor(cast.reader, "/new/")

    assert new.save("Mine", name="rules") == 409
    assert "A note has that path" in new.page
    assert new.save("Mine", folder="Projects/web") == 403
    assert new.text == "Mine"
    assert new.save("Mine", folder="Standards") == 302
    assert stored("Standards/rules").text == "Mine"


def test_edits_of_different_lines_are_joined_for_a_second_look(cast, editor):
    write(cast.admin, "Rules", "One\nTwo\nThree, theirs")

    assert editor.save("One, mine\nTwo\nThree") == 409
    assert "admin changed this note" in editor.page
    assert stored("Rules").version == 2
    assert editor.save(editor.text) == 302
    assert stored("Rules").text == "One, mine\nTwo\nThree, theirs"


def test_edits_of_one_line_are_both_shown_and_must_be_settled(cast, editor):
    write(cast.admin, "Rules", "One\nTheirs\nThree")

    assert editor.save("One\nMine\nThree") == 409
    clash = "<<<<<<< your text\nMine\n=======\nTheirs\n>>>>>>> saved meanwhile"
    assert editor.text == f"One\n{clash}\nThree"
    assert editor.save(editor.text) == 400
    assert "Line 2 still marks a clash" in editor.page
    assert editor.save("One\nOurs\nThree") == 302


def test_a_save_follows_a_moved_note_and_spares_a_new_one_at_its_old_path(cast, editor):
    do(move_note, cast.admin, path="Rules", to="Standards/Style")
    write(cast.admin, "Rules", "Another note.")

    assert editor.save("Mine") == 409
    assert "admin moved this note to Standards/Style" in editor.page
    assert editor.save(editor.text) == 302
    assert (stored("Standards/Style").text, stored("Rules").text) == ("Mine", "Another note.")


@pytest.mark.parametrize("is_deleted", [True, False], ids=["deleted", "hidden"])
def test_the_text_of_a_note_that_has_gone_can_be_saved_as_a_new_one(cast, editor, is_deleted):
    editor.person = cast.reader
    if is_deleted:
        do(delete_note, cast.admin, path="Rules")
    else:
        do(move_note, cast.admin, path="Rules", to="Projects/api/Merger")

    assert editor.save("Mine") == 409
    assert "Merger" not in editor.page
    assert editor.save(editor.text) == 302
    assert stored("Rules").text == "Mine"


def test_the_notebook_is_edited_here_too_and_two_first_drafts_conflict(cast):
    first, second = (Editor(cast.member, "/edit/Projects/web/Notebook") for _ in range(2))

    assert first.save("Run make.") == 302
    assert "Run make." in cast.member.start()["briefing"]
    assert second.save("Ask Ada.") == 409
    assert "Ask Ada.\n=======\nRun make." in second.text


def offered(person, typed, **more):
    answer = send(person, "/completions/", typed=typed, **more).json()
    return [offer["link"] for offer in answer["offers"]]


def test_completion_offers_what_one_may_see_by_its_shortest_link(cast):
    for path in ("Roll back", "Standards/Backups", "Clients/Backups", "Backlog"):
        write(cast.member, path)
    write(cast.member, "Backdoor", project="api")
    cast.web.tasks.create(key="WEB-3", title="Back off")
    cast.api.tasks.create(key="API-1", title="Back out")
    cast.member.start(task="WEB-9", private=True)

    notes = ["Backlog", "Clients/Backups", "Standards/Backups", "Roll back"]
    assert offered(cast.reader, "back") == [*notes, "WEB-3", "@backend"]
    assert offered(cast.reader, "stand back") == ["Standards/Backups"]
    assert offered(cast.reader, "web-") == ["WEB-3"]
    assert offered(cast.member, "web-") == ["WEB-9", "WEB-3"]


def test_completion_offers_the_headings_of_a_note_or_of_the_unsaved_text(cast):
    write(cast.member, "Runbook", "# Deploy\n```\n# Remark\n```\n## Roll [back]", project="api")

    assert offered(cast.member, "Runbook#") == ["Runbook#Deploy", "Runbook#Roll back"]
    assert offered(cast.reader, "Runbook#") == []
    assert offered(cast.member, "#dr", text="# Draft\n# Other") == ["#Draft"]
