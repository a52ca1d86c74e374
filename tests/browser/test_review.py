from playwright.sync_api import expect

from tests.calls import WEB


def statuses(server):
    return {
        memory["text"]: status
        for status in ("candidate", "kept", "evidence_only", "dismissed", "stale")
        for memory in server.dev.list(f"{WEB}/memory?status={status}")
    }


def test_a_reviewer_works_through_the_queue_by_keys(page, server):
    server.dev.remember("Deploy from main")
    for text in ("Seed first", "Logs are JSON", "Tabs", "Spaces", "Deploy from release"):
        server.laptop.remember(text, evidence="Seen in the build")
    page.goto("/w/acme/context/review/")
    rows, press = page.locator("[data-reviewable]"), page.keyboard.press

    def give(key, *, leaving):
        with page.expect_navigation():
            press(key)
        expect(rows).to_have_count(leaving)

    press("j")
    give("y", leaving=4)
    expect(rows.first).to_be_focused()
    give("d", leaving=3)
    give("u", leaving=4)
    expect(rows.first).to_be_focused()
    give("v", leaving=3)

    for key in "xjx":
        press(key)
    expect(page.get_by_text("2 selected")).to_be_visible()
    give("d", leaving=1)
    expect(page.get_by_text("Dismissed: 2 memories.")).to_be_visible()

    page.get_by_label("Search memory").press_sequentially("yd")  # typing gives no verdict
    page.get_by_role("button", name="Keep instead of this").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert statuses(server) == {
        "Seed first": "kept",
        "Logs are JSON": "evidence_only",
        "Tabs": "dismissed",
        "Spaces": "dismissed",
        "Deploy from main": "stale",
        "Deploy from release": "kept",
    }


def test_withdrawing_reaches_a_run_under_way(page, server):
    memory = server.dev.remember("Migrations can be skipped")
    run = server.laptop.start(pull_request=7)
    page.on("dialog", lambda dialog: dialog.accept())

    page.goto(f"/memories/{memory['id']}/")
    page.get_by_text("Is it wrong?").click()
    page.get_by_label("Why").fill("They cannot")
    page.get_by_role("button", name="Withdraw").click()

    expect(page.get_by_text("Correction: queued")).to_be_visible()
    expect(page.get_by_text("because: They cannot")).to_be_visible()
    expect(page.get_by_text("Is it wrong?")).to_be_hidden()
    (correction,) = run.report()["messages"]
    assert correction["text"].endswith("It said: Migrations can be skipped\nWhy: They cannot")


def test_keys_search_go_to_sections_and_give_no_verdict_on_the_way(page, server):
    memory = server.laptop.remember("Coupons never stack")
    page.goto("/p/acme/web/memory/review/")
    press, keys = page.keyboard.press, page.get_by_role("dialog", name="Shortcuts")

    for key in "jx?d":
        press(key)
    expect(keys).to_contain_text("g d Decisions")
    expect(keys).to_contain_text("y keep")
    for key in ("Escape", "g", "d"):
        press(key)
    page.wait_for_url("**/decisions/")
    assert server.dev.get(f"/memories/{memory['id']}")["status"] == "candidate"

    page.keyboard.type("/stacking coupons\n")
    expect(page.get_by_role("link", name="Coupons never stack")).to_be_visible()

    page.get_by_role("button", name="Shortcuts").click()
    keys.get_by_label("Turn off").check()
    for key in ("Escape", "?"):
        press(key)
    expect(keys).to_be_hidden()


def test_a_search_result_opens_with_its_entry_unfolded(page, server):
    call = {"kind": "tool_call", "tool": "Bash", "text": '{"command": "make"}'}
    server.dev.record(entries=[call, {"kind": "tool_result", "text": "Building\nDisk quota hit"}])

    page.goto("/w/acme/search/all/?q=quota")
    page.locator(".row .title a").click()

    expect(page.locator("pre", has_text="Disk quota hit")).to_be_visible()
