"""The page, the API and the commands."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.memory.notes.steps import stored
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
