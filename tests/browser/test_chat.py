"""Conversations in a browser, with a real server, its worker and the scripted agent."""

import json

import pytest
from playwright.sync_api import expect

from tests.agents.sandbox.needs import need_bubblewrap
from tests.browser.test_accessibility import LONG, problems_on
from tests.scripting import SCRIPTED, tool

WORDS = [f"word{number} " for number in range(16)]
CONTEXT = {"sessionUpdate": "usage_update", "used": 12_000, "size": 200_000}
ACTS = {
    "Which model": [{"echo": "model"}],  # first, as a resumed prompt holds the earlier ones too
    "Count slowly": [{"run": "echo counting"}, {"say": WORDS, "pause": 0.15}, {"steered": 60}],
    "Write at length": [{"say": ["A paragraph.\n\n" * 12] * 12, "pause": 0.25}],
    "Never finish": [{"say": ["Half a thought ", "and the rest"], "pause": 60}],
    "Clean up": [{"ask": "rm -r build"}],
    "Propose things": [
        tool("remember", text="Totals are rounded in `cart.py`."),
        tool("note_project", text="Run the tests with make test."),
        tool("propose_decision", title="Money is in cents", decision="Store money as cents."),
        tool("write_note", path="Agents/backend/Carts", text=f"# Carts\n\n{LONG}"),
        {"say": "That is **all**:\n\n- one\n- two\n\n```\nmake test\n```"},
    ],
    "": [
        {"usage": {"input": 1200, "output": 300, "cost": 0.42}},
        {"update": CONTEXT},
        {"say": "Hello."},
    ],
}
SCRIPT = {
    "models": ["small", "large"],
    "saves": True,
    "steers": True,
    "rules": [{"when": when, "acts": acts} for when, acts in ACTS.items()],
}
COUNT_COPIES = """
const talk = document.getElementById("talk");
window.copies = new Set();
new MutationObserver(() => copies.add(talk.textContent.split("word0").length - 1))
  .observe(talk, { subtree: true, childList: true, characterData: true });
"""


@pytest.fixture(scope="module", autouse=True)
def agent(server):
    need_bubblewrap()
    setup = f"from workspaces.models import Agent; Agent.objects.update(command={SCRIPTED!r})"
    server.command("shell", "-c", setup).check_returncode()
    script = {"value": json.dumps(SCRIPT), "secret": False}
    owner = server.api(server.tokens["owner"])
    owner.call("PUT", "/workspaces/acme/variables/SCRIPT", script, expect=201)


def send(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.get_by_label("Message", exact=True).press("Enter")


def send_as(caller, page, text):
    run = caller.post(f"/sessions/{page.url.split('/')[-3]}/resume", {})
    caller.post(f"/runs/{run['id']}/messages", {"text": text})


def begin(page, text):
    page.goto("/w/acme/chat/")
    send(page, text)
    page.wait_for_url("**/sessions/*/chat/")


def expect_state(page, words):
    expect(page.locator("#state")).to_contain_text(words)


def replies(page):
    return page.locator(".said.message .prose")


def test_a_reply_streams_and_a_reload_loses_and_doubles_nothing(page, server):
    begin(page, "Count slowly")
    expect(page.locator("#draft")).to_contain_text("word1")
    expect(page.locator("#entries")).to_contain_text("echo counting")
    field = page.get_by_label("Message", exact=True)
    field.fill("Half")
    field.press("Shift+Enter")
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})

    page.reload()
    expect(page.locator("#draft")).to_contain_text("word0 word1")
    page.evaluate(COUNT_COPIES)
    send_as(server.api(server.tokens["owner"]), page, "That will do")

    expect_state(page, "ready for a message")
    expect(replies(page).first).to_have_text("".join(WORDS))
    assert page.evaluate("[...copies]") == [1]
    expect(page.locator("#draft")).to_be_empty()
    expect(field).to_have_value("Half\n")
    expect(field).to_be_focused()


def test_the_page_follows_a_reply_only_while_the_reader_is_at_the_bottom(page):
    at_the_bottom = "() => scrollY > 0 && document.body.scrollHeight - innerHeight - scrollY < 2"
    begin(page, "Write at length")
    page.wait_for_function(at_the_bottom)
    page.wait_for_function("() => scrollY > 200")

    page.evaluate("scrollTo(0, 0)")
    expect_state(page, "ready for a message")
    page.get_by_label("Message", exact=True).press_sequentially("Typing moves nothing")
    assert page.evaluate("scrollY") == 0

    page.get_by_role("button", name="Latest").click()
    page.wait_for_function(at_the_bottom)


def test_permission_and_cards_are_answered_in_place_and_pass_axe(page):
    begin(page, "Propose things")
    expect(replies(page)).to_have_count(1)
    send(page, "Clean up")
    request = page.get_by_role("group", name="Request for permission")
    expect(request).to_contain_text("rm -r build")
    for scheme, width in (("dark", 390), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert list(problems_on(page)) == []

    request.locator(".primary").click()
    expect(replies(page).last).to_have_text("allow_once")
    expect(request).to_have_count(0)

    for words, button, outcome in (
        ("Totals are rounded", "Keep", "Kept"),
        ("Run the tests", "Undo", "Candidate"),
        ("Money is in cents", "Accept", "Accepted"),
        ("Agents/backend/Carts", "Dismiss", "Dismissed"),
    ):
        card = page.locator(".proposed-here", has_text=words)
        card.get_by_role("button", name=button).click()
        expect(card.locator(".state")).to_have_text(outcome)
        expect(card).to_be_in_viewport()

    page.get_by_role("link", name="Chat", exact=True).click()
    expect(page.locator("#conversations")).to_contain_text("Propose things")
    assert list(problems_on(page)) == []


def test_model_status_a_refusal_and_a_teammate(page, server):
    begin(page, "Hi")
    for figure in ("1.5k tokens", "$0.42", "12k of 200k"):
        expect(page.locator("#usage")).to_contain_text(figure)
    field = page.get_by_label("Message", exact=True)

    send(page, "/status")
    expect(page.locator("#status")).to_contain_text("Watchkeep's sandbox")
    expect(field).to_have_value("")
    send(page, too_long := "long " * 9_000)
    expect(page.locator("#answer")).to_contain_text("The limit is")
    expect(field).to_have_value(too_long)
    expect(field).to_be_focused()

    page.locator("#models summary").click()
    page.get_by_role("button", name="large").click()
    expect(page.locator("#models summary")).to_contain_text("large")
    page.locator("#people summary").click()
    page.get_by_role("button", name="Invite").click()
    expect(page.locator("#entries")).to_contain_text("owner added dev")
    send_as(server.dev, page, "Which model?")

    expect(replies(page)).to_have_text(["Hello.", "large"])
    expect(page.locator(".said.prompt .speaker")).to_contain_text(["owner", "dev"])
    expect(page.locator(".said.prompt .prose")).to_have_text(["Hi", "Which model?"])


def test_stop_then_a_message_then_end_and_resume(page):
    begin(page, "Never finish")
    expect(page.locator("#draft")).to_contain_text("Half a thought")

    page.get_by_role("button", name="Stop").click()
    expect_state(page, "Stopped")
    expect(page.locator("#draft")).to_be_empty()
    send(page, "Which model?")
    expect_state(page, "ready for a message")
    expect(page.locator("#entries")).to_contain_text("Resumed from")

    page.get_by_role("button", name="End", exact=True).click()
    expect_state(page, "Released")
    page.get_by_role("button", name="Resume").click()
    expect_state(page, "ready for a message")
