from playwright.sync_api import expect

from tests.browser.test_accessibility import problems_on
from tests.memory.notes.zips import zipped

VAULT = {
    "Work/.obsidian/app.json": "{}",
    "Work/Standards/Logging.md": "Log in JSON.",
    "Work/Réunions/Lundi.md": "See [[Logging]].",
    "Work/Réunions/Old.md": "Café".encode("cp1252"),
    f"Work/{'a_long_name_' * 8}.png": "",
}


def choose(page, content):
    file = {"name": "vault.zip", "mimeType": "application/zip", "buffer": content}
    page.get_by_label("Zip of Markdown files").set_input_files(file)


def test_a_vault_is_previewed_and_imported_with_one_choice_of_file(page, server):
    server.dev.post("/workspaces/acme/note-additions/Standards/Logging", {"text": "Log in lines."})
    page.goto("/w/acme/notes/import/")
    outcome = page.locator("#outcome")
    choose(page, b"Not a zip")
    page.get_by_role("button", name="Preview").click()
    expect(outcome).to_contain_text("This is not a zip.")

    choose(page, b"x" * 11 * 2**20)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("The limit is 10 MB")).to_be_visible()

    choose(page, zipped(VAULT))
    page.get_by_role("button", name="Preview").click()
    expect(outcome).to_contain_text("nothing has changed yet. 1 new, 1 different and left alone")
    page.set_viewport_size({"width": 390, "height": 800})
    assert list(problems_on(page)) == []

    page.get_by_label("Replace it").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(outcome).to_contain_text("Done. 1 new, 1 replaced, 3 skipped.")
    outcome.get_by_role("link", name="Standards/Logging").click()
    expect(page.get_by_text("Log in JSON.")).to_be_visible()
