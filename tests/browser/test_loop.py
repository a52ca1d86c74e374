"""The main job, in Chromium against a real server. The agent is this test, through the API."""

import re

from playwright.sync_api import expect

from tests.cast import API
from tests.server import PASSWORD, eventually

LEARNED = "Cart totals are integer cents."


def watch(page, address):
    """Open a live page with its timers off, so that only the socket can bring news."""
    page.add_init_script("window.setInterval = () => {}")
    with page.expect_response(lambda response: "x-live-refresh" in response.request.headers):
        page.goto(address)
    page.evaluate("window.neverReloaded = true")


def test_a_run_is_watched_steered_and_stopped_and_briefs_the_next(page, server):
    watch(page, "/p/acme/web/")
    run = server.laptop.start(agent="backend", pull_request=7, model="claude-sonnet-4-5")
    row = page.locator(f"#run-{run['id']}")
    expect(row).to_contain_text("Fix the cart")

    for step in ("Reading src/cart.py", "Running the tests"):
        run.report(steps=[step], usage=[{"key": step, "cost_usd": 0.21}])
        expect(row).to_contain_text(step)
    expect(row).to_contain_text(re.compile(r"Running.*backend.*2 steps.*\$0\.42", re.DOTALL))

    row.get_by_text("Message", exact=True).click()
    row.get_by_label("Message").fill("Keep the total in cents")
    row.get_by_role("button", name="Send").click()
    [message] = eventually(lambda: run.report()["messages"])
    assert (message["text"], message["sender"]) == ("Keep the total in cents", "owner")
    run.report(delivered=[message["id"]], learned=[{"text": LEARNED, "kind": "convention"}])

    row.get_by_role("button", name="Stop").click()
    expect(row).to_contain_text("Stopping")
    assert run.report()["stop"]
    run.report(status="stopped")
    expect(row).to_contain_text(re.compile("Stopped.*Needs you", re.DOTALL))
    assert page.evaluate("window.neverReloaded")

    row.get_by_role("link", name="Fix the cart").click()
    expect(page.locator("#messages")).to_contain_text("Delivered")
    assert LEARNED not in server.laptop.start()["briefing"]
    page.get_by_role("link", name="1 to review").click()
    expect(page.get_by_role("main")).to_contain_text("learned by backend's run on #7")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_role("main")).to_contain_text("Nothing to review")

    following = server.laptop.start()
    assert LEARNED in following["briefing"]
    assert LEARNED not in server.laptop.start(API)["briefing"]
    page.goto(f"{following.path}/")
    assert page.locator("#briefing").text_content() == following["briefing"]


def test_live_updates_spare_a_half_typed_message(page, server):
    older, run = server.laptop.start(), server.laptop.start()
    watch(page, "/w/acme/fleet/")
    row = page.locator(f"#run-{run['id']}")
    row.get_by_text("Message", exact=True).click()
    row.get_by_label("Message").press_sequentially("Half a")

    run.report(steps=["Finishing"], status="done")  # which moves its row below the others
    older.report(steps=["Still here"])
    server.laptop.start(prompt="A newcomer")
    expect(row).to_contain_text("Done")
    expect(page.locator("#runs > ul > li").first).to_contain_text("A newcomer")
    page.keyboard.type(" thought")
    expect(row.get_by_label("Message")).to_have_value("Half a thought")

    page.keyboard.press("Control+Enter")
    expect(row).to_contain_text("waits for the session's next run")
    server.laptop.start(prompt="Another newcomer")
    expect(page.locator("#runs")).to_contain_text("Another newcomer")
    expect(row).to_contain_text("waits for the session's next run")


def test_a_transcript_grows_without_closing_a_fold(page, server):
    run = server.laptop.start()
    run.report(entries=[{"kind": "thinking", "text": "Hm.\n\nThe whole thought"}])
    watch(page, f"{run.session_path}/")
    page.get_by_text("Thought", exact=True).click()

    run.report(entries=[{"kind": "message", "text": "A new reply"}])
    expect(page.get_by_text("A new reply")).to_be_visible()
    expect(page.get_by_text("The whole thought")).to_be_visible()


def test_a_lost_connection_shows_and_the_page_catches_up(page, server):
    run = server.laptop.start()
    watch(page, f"{run.path}/")

    server.stop()
    assert "dropping connection" not in server.log.read_text()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    page.get_by_label("Message").fill("Still typed")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_text("Not sent")).to_be_visible()
    server.greeting = server.serve()
    run.report(steps=["Back again"])

    expect(page.locator("#steps")).to_contain_text("Back again")
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(page.get_by_label("Message")).to_have_value("Still typed")


def test_the_first_admin_gets_from_the_link_to_a_first_run(page, server):
    page.context.clear_cookies()
    page.goto(re.search(r"\S+/join/\S+", server.greeting)[0])
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    def create(button, *, name):
        expect(page.get_by_role("button", name=button)).to_be_visible()
        page.wait_for_load_state()
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_role("button", name=button).click()

    create("Create workspace", name="Café Labs")
    page.get_by_role("main").get_by_role("link", name="New project").click()
    create("Create project", name="Tools")
    expect(page.get_by_role("main")).to_contain_text(
        f"{server.url}/api/v1/repos/cafe-labs/tools/runs"
    )

    page.get_by_role("link", name="make a token").click()
    page.get_by_label("Name").fill("laptop")
    page.get_by_role("button", name="Make token").click()
    token = re.search(r"wk_\w+", page.locator(".copyable pre").text_content())[0]
    server.api(token).start("/repos/cafe-labs/tools")
    page.get_by_role("link", name="Agent fleet").click()
    expect(page.locator("#runs")).to_contain_text("Fix the cart")
