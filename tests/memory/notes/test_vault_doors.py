"""The page, the API and the commands."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from tests.cast import MADE_UP_KEY
from tests.memory.notes.steps import seen_by, stored, write
from tests.memory.notes.zips import unzipped, zipped

PAGE = "/w/acme/notes/import/"


def upload(person, content, **fields):
    return person.pages.post(PAGE, {"file": SimpleUploadedFile("vault.zip", content), **fields})


def test_the_page_imports_and_exports(cast):
    page = upload(cast.member, zipped({"Logging.md": "Log JSON."}), into="Standards").text
    assert "1 new." in page
    assert stored("Standards/Logging").versions.get().editor == cast.member.user

    answer = cast.reader.pages.get("/w/acme/notes/export.zip")
    assert answer["Content-Disposition"] == 'attachment; filename="notes-acme.zip"'
    assert unzipped(answer.getvalue())["Standards/Logging.md"] == "Log JSON."


def test_the_page_previews_and_reports_as_text(cast):
    write(cast.member, "Old")
    vault = zipped({"Old.md": "Other.", "New.md": "", "<b>.png": "", "Key.md": MADE_UP_KEY})
    page = upload(cast.member, vault, dry_run="yes").text

    assert "1 new, 1 different and left alone, 2 skipped." in page
    assert ("&lt;b&gt;.png" in page, MADE_UP_KEY in page) == (True, False)
    assert seen_by(cast.member) == {"Old"}


def test_the_page_keeps_what_was_typed_beside_a_refusal(cast):
    page = upload(cast.member, b"# A note", into="Standards/Old").text
    assert ("This is not a zip." in page, 'value="Standards/Old"' in page) == (True, True)


def test_the_api_takes_a_zip_as_its_body(cast):
    write(cast.member, "Standards/Logging")
    address = "/workspaces/acme/note-imports?into=Standards&replace=true"
    report = cast.member.send("POST", address, zipped({"Logging.md": "New.", "a.png": ""})).json()

    assert report["replaced"] == ["Standards/Logging"]
    assert [each["code"] for each in report["skipped"]] == ["not_markdown"]
    answer = cast.member.send("GET", "/workspaces/acme/notes.zip")
    assert unzipped(answer.getvalue())["Standards/Logging.md"] == "New."
    assert cast.member.send("POST", address).json()["error"]["code"] == "bad_zip"


def test_an_upload_over_the_limit_is_refused_by_its_size(cast, limits):
    limits(request_bytes=2**20)
    answer = cast.member.send("POST", "/workspaces/acme/note-imports", b"x" * (2**20 + 1))
    assert (answer.status_code, "1 MB" in answer.text) == (413, True)


def test_the_commands(cast, tmp_path, capsys):
    vault, export = tmp_path / "vault.zip", tmp_path / "export.zip"
    vault.write_bytes(zipped({"Vault/Rates.md": "Ninety.", "Vault/\x1b[2J.png": ""}))
    call_command("import_notes", "acme", vault, into="Projects/api")
    assert capsys.readouterr().out.splitlines() == [
        "The top folder, Vault, is left out of the paths.",
        "Skipped Vault/\ufffd[2J.png: It is not a Markdown file.",
        "1 new, 1 skipped.",
    ]

    call_command("export_notes", "acme", export)
    assert unzipped(export.read_bytes())["Projects/api/Rates.md"] == "Ninety."
    assert export.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="File exists"):
        call_command("export_notes", "acme", vault)
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_notes", "acme", tmp_path / "none.zip")
    with pytest.raises(CommandError, match="no such workspace"):
        call_command("import_notes", "nowhere", vault)
