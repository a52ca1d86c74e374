"""A workflow in a browser, with a real server, its worker and the scripted agent."""

import json

import pytest
from playwright.sync_api import expect

from tests.agents.sandbox.needs import need_bubblewrap
from tests.browser.test_accessibility import LONG, problems_on
from tests.calls import WEB
from tests.scripting import SCRIPTED

FILE = f"""\
name: nightly
description: {LONG[:200]}
inputs:
  target: {{default: test, description: What to make}}
nodes:
  - id: tests
    run: echo making ${{{{ inputs.target }}}}; test -n "$MENDED"
  - id: explain
    needs: [tests]
    agent: backend
    prompt: "Which tests are slow? ${{{{ nodes.tests.output }}}}"
    memory:
      recall: {{query: slow tests}}
      writeback: {{kind: lesson, text: "${{{{ nodes.explain.output }}}}"}}
"""
LESSON = "The checkout tests are slow because each starts a browser."
ACTS = [{"usage": {"input": 1200, "output": 300, "cost": 0.42}}, {"say": LESSON}]


def set_variable(server, name, value):
    body = {"value": value, "secret": False}
    server.owner.call("PUT", f"/workspaces/acme/variables/{name}", body)


@pytest.fixture(scope="module", autouse=True)
def agent(server):
    """The project has no remote, so nodes work in an empty folder."""
    need_bubblewrap()
    server.provision(
        '[[workspaces]]\nslug = "acme"\nprojects = [{ slug = "web", remote = "" }]\n'
        f'agents = [{{ name = "backend", command = {json.dumps(SCRIPTED)} }}]'
    )
    server.owner = server.api(server.tokens["owner"])
    set_variable(server, "SCRIPT", json.dumps({"rules": [{"acts": ACTS}]}))
    server.owner.remember("Slow tests are marked with `slow`.")


def test_a_workflow_is_saved_started_retried_and_reviewed(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/p/acme/web/workflows/")
    problems = list(problems_on(page))
    page.get_by_role("link", name="New workflow").click()
    editor = page.get_by_label("The file, in YAML")
    editor.fill(FILE.replace("needs:", "need:"))
    page.get_by_role("button", name="Save").click()

    expect(page.locator("#id_text_error")).to_contain_text("Line 9: There is no key “need”.")
    expect(editor).to_be_focused()
    problems += problems_on(page)
    page.keyboard.type("    needs: [tests]")  # over the line at fault
    page.get_by_role("button", name="Save").click()
    page.get_by_label("target").fill("it's all")
    page.get_by_role("button", name="Start", exact=True).click()

    tests, explain = page.locator("#node-tests"), page.locator("#node-explain")
    expect(tests).to_contain_text("The command exited with status 1.")
    expect(tests.get_by_text("making it's all")).to_be_visible()
    expect(explain).to_contain_text("Skipped")
    problems += problems_on(page)

    set_variable(server, "MENDED", "1")
    page.get_by_role("button", name="Retry from here").click()
    expect(page.locator("#facts")).to_contain_text("Done")
    expect(explain).to_contain_text("Recalled 1 memory")
    expect(explain).to_contain_text("$0.42")
    problems += problems_on(page)

    explain.get_by_role("link", name="Review").click()
    expect(page.locator(".row:target")).to_contain_text(LESSON)
    for address in ("/p/acme/web/workflows/", "/p/acme/web/workflows/nightly/"):
        page.goto(address)
        problems += problems_on(page)
    assert problems == []


def test_a_node_shows_its_step_live_and_can_be_stopped(page, server):
    file = {"text": "name: slow\nnodes: [{id: nap, run: sleep 60}]"}
    server.dev.call("PUT", f"{WEB}/workflows/slow", file)
    page.goto(server.dev.post(f"{WEB}/workflows/slow/start")["url"])

    expect(page.locator("#node-nap .step")).to_have_text("Running sleep 60")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#facts")).to_contain_text("Stopped")
    expect(page.get_by_role("button", name="Retry from here")).to_be_visible()
