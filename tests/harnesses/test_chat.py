"""Conversations in a browser with the real Gemini CLI in bubblewrap. Only the model is scripted."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, set_password
from tests.harnesses.script import Say, Shell
from tests.harnesses.serving import installation_beside
from tests.server import RemoteApi

__all__ = ["browser"]

ACME, SLOW = "/workspaces/acme", 120_000
CONVENTION, ANSWER = "Prices are stored as whole cents.", "Refunds take five working days."
TEAM = """
tokens = [{ name = "owner", user = "owner", kind = "personal" }]

[[workspaces]]
slug = "acme"
members = { owner = "admin" }
projects = [{ slug = "web" }, { slug = "api" }]
"""


@pytest.fixture
def server(harness, tmp_path):
    with installation_beside(harness, tmp_path / "server") as made:
        tokens, made.links = made.provision(TEAM)
        made.serve()
        made.outside = harness.namespace.reach(made.url)
        owner = RemoteApi(made.outside, tokens["owner"])
        agent = {"name": "backend", "harness": "gemini", "model": harness.kind.MODEL}
        owner.post(f"{ACME}/agents", agent)
        owner.call("PUT", f"{ACME}/variables/GEMINI_API_KEY", {"value": "the-scripted-key"})
        address = {"value": harness.model.url, "secret": False}
        owner.call("PUT", f"{ACME}/variables/GOOGLE_GEMINI_BASE_URL", address)
        yield made


@pytest.mark.parametrize("harness", ["gemini-cli"], indirect=True)
def test_an_agent_remembers_across_conversations_and_a_restart(harness, server, browser):
    page, model = browser.new_page(base_url=server.outside), harness.model
    set_password(page, urlsplit(server.links["owner"]).path)

    def send(text):
        page.get_by_label("Message", exact=True).fill(text)
        page.get_by_role("button", name="Send").click()

    def request_for(reply):
        expect(page.locator(".said.message").last).to_contain_text(reply, timeout=SLOW)
        expect(page.locator("#state")).to_contain_text("ready for a message")
        return model.requests[-1].text

    def ask(text, *, reply, in_new=None):
        if in_new:
            page.goto(f"/w/acme/chat/?project={in_new}")
        model.script.append(Say(reply))
        send(text)
        return request_for(reply)

    def save(said, *, to):
        page.locator(said).last.get_by_role("link", name=to).click()
        page.get_by_role("button", name=to, exact=True).click()
        page.wait_for_url("**/chat/**")

    ask(CONVENTION, reply=ANSWER, in_new="web")
    save(".said.prompt", to="Add to notebook")
    save(".said.message", to="Remember")

    elsewhere = ask("How are prices stored?", reply="I cannot tell.", in_new="api")
    assert CONVENTION not in elsewhere
    waiting = ask("How long do refunds take?", reply="I do not know.", in_new="web")
    assert CONVENTION in waiting
    assert ANSWER not in waiting

    conversation = page.url
    page.goto("/w/acme/context/review/")
    page.get_by_role("button", name="Keep", exact=True).last.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    server.stop()
    server.serve()

    page.goto(conversation)
    model.script.extend([Shell("touch refunds.txt"), Say("Five days.")])
    send("And now, about refunds?")
    page.get_by_role("button", name="Allow", exact=True).click(timeout=SLOW)
    kept = request_for("Five days.")
    assert ANSWER in kept
    assert kept.count("I do not know.") == 1
    expect(page.locator("#entries")).to_contain_text("Resumed from the agent's saved session")
