from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LONG, problems_on
from tests.cast import MADE_UP_KEY
from tests.server import PASSWORD

NOTES, API = "/w/acme/notes", "/workspaces/acme/notes"


def write(server, path, text="Words.", **more):
    return server.dev.call("PUT", f"{API}/{quote(path)}", {"text": text, **more})


def text_of(server, path):
    return server.dev.get(f"{API}/{quote(path)}")["text"]


def row(page, name):
    return page.get_by_role("treeitem", name=name, exact=True)


def editor(page):
    return page.get_by_label("Text, in Markdown")


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


def test_two_notes_are_written_linked_dragged_and_restored(page, server):
    page.goto("/w/acme/fleet/")
    page.get_by_role("link", name="Notes").click()
    page.get_by_role("link", name="New note", exact=True).click()
    page.get_by_label("Name").fill("Runbook")
    page.get_by_label("Folder", exact=True).select_option("Standards")
    editor(page).fill("# Deploy\n\n## Roll back\n\nPress the red button.")
    save(page)
    write(server, "Clients/Runbook")  # so the link needs its folder

    page.get_by_role("link", name="New note", exact=True).click()
    page.get_by_label("Name").fill("On call")
    editor(page).press_sequentially("Read [[runb")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("#ro")
    page.get_by_role("option", name="Roll back").click()
    expect(editor(page)).to_have_value("Read [[Standards/Runbook#Roll back]]")
    with page.expect_navigation():
        page.keyboard.press("Control+s")

    page.wait_for_load_state()
    row(page, "Runbook").drag_to(row(page, "Decisions"))
    expect(page.get_by_text("Standards/Runbook is now Decisions/Runbook.")).to_be_visible()
    expect(page.locator("#backlinks")).to_contain_text("On call")
    row(page, "On call").click()
    page.locator("#note").get_by_role("link", name="Decisions/Runbook").click()
    page.wait_for_url("**/read/Decisions/Runbook#section-roll-back")

    page.get_by_role("link", name="Edit", exact=True).click()
    editor(page).fill("Press nothing.")
    save(page)
    page.get_by_label("This note").get_by_role("link", name="History").click()
    expect(page.locator("#version-3 .added")).to_have_text("Press nothing.")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Restore version 1").click()
    expect(page.locator("#note")).to_contain_text("Press the red button.")


def test_the_tree_is_walked_and_rearranged_by_keyboard(page, server):
    write(server, "Zone/Draft")
    page.goto(f"{NOTES}/")
    press = page.keyboard.press

    def answer():
        with page.expect_navigation():
            press("Enter")

    row(page, "Projects").focus()
    press("End")
    press("ArrowRight")
    expect(row(page, "Draft")).to_be_visible()
    press("ArrowRight")
    press("F2")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    press("Escape")
    expect(row(page, "Draft")).to_be_focused()
    press("F2")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("Final")
    answer()
    expect(row(page, "Final")).to_be_focused()

    press("m")
    expect(page.get_by_label("Folder", exact=True)).to_be_focused()
    page.keyboard.type("Standards")
    answer()
    expect(row(page, "Final")).to_be_focused()
    assert text_of(server, "Standards/Final") == "Words."

    press("Shift+F10")
    press("ArrowUp")
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("with its history of 3 versions")
    press("Shift+Tab")
    answer()
    expect(page.get_by_text("Standards/Final is deleted.")).to_be_visible()
    press("ArrowLeft")
    expect(row(page, "Standards")).to_have_attribute("aria-expanded", "false")


def test_a_long_folder_loads_in_parts_and_stays_open(page, server):
    for number in range(52):
        write(server, f"Log/Day {number}")
    page.goto(f"{NOTES}/")

    row(page, "Log").click(position={"x": 10, "y": 14})
    expect(row(page, "Day 0")).to_be_visible()
    page.reload()
    row(page, "2 more…").click()
    expect(row(page, "Day 50")).to_be_focused()
    expect(page.locator("[data-path^='Log/']")).to_have_count(52)
    expect(page.locator(".tree .gap")).to_have_count(0)


def test_a_conflict_loses_neither_text(page, server):
    write(server, "Rota", "Monday: Ada\n\nFriday: Bo")
    page.goto(f"{NOTES}/edit/Rota")
    editor(page).fill("Monday: Cy\n\nFriday: Bo")
    write(server, "Rota", "Monday: Di\n\nFriday: Ed", version=1)

    save(page)
    expect(page.get_by_role("alert")).to_contain_text("dev changed this note")
    assert list(problems_on(page)) == []
    page.get_by_role("button", name="Keep both").click()
    save(page)
    assert text_of(server, "Rota") == "Monday: Cy\nMonday: Di\n\nFriday: Ed"


def test_a_secret_is_refused_and_the_text_is_not_left_without_a_warning(page, server):
    write(server, "Access")
    page.goto(f"{NOTES}/edit/Access")
    editor(page).fill(typed := f"Sign in with {MADE_UP_KEY}")

    save(page)
    expect(page.get_by_role("alert")).to_contain_text("secret")
    editor(page).click()
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Cancel").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"
    expect(editor(page)).to_have_value(typed)
    assert text_of(server, "Access") == "Words."


def test_typed_text_outlasts_a_sign_in(page, server):
    write(server, "Standards/Late")
    page.goto(f"{NOTES}/edit/Standards/Late")
    editor(page).fill("An hour's work.")
    page.context.clear_cookies(name="sessionid")
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_contain_text("you are signed out")

    other = page.context.new_page()
    other.goto("/accounts/login/")
    other.locator("[name=login]").fill("owner")
    other.locator("[name=password]").fill(PASSWORD)
    with other.expect_navigation():
        other.keyboard.press("Enter")
    save(page)
    assert text_of(server, "Standards/Late") == "An hour's work."


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_pages_pass_axe_and_fit_the_screen(page, server, scheme, width):
    name = f"{scheme}{LONG[:150]}"
    path = f"Standards/{name}/{name}"
    write(server, path, f"---\ntags: {LONG[:90]}\n{name}: {LONG}\n---\n# {LONG}\n\n[[Lost]] needle")
    write(server, f"{name} 2", f"[[{name}]]")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    problems = []

    for address in ("", "?q=needle", f"folder/Standards/{name}", f"history/{path}", f"read/{path}"):
        assert page.goto(f"{NOTES}/{address}").ok
        problems += problems_on(page)
    if width == 390:
        expect(page.get_by_role("tree")).to_be_hidden()
        page.get_by_role("button", name="Folders").click()
    expect(page.locator(".tree [aria-current]")).to_be_in_viewport()
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Rename or move").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    problems += problems_on(page)
    page.goto(f"{NOTES}/new/")
    editor(page).press_sequentially("[[")
    expect(page.get_by_role("listbox")).to_be_visible()
    problems += problems_on(page)

    assert problems == []
