import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import PASSWORD, TEAM, installation

# The first is the same engine without a browser's own windows, and loads a page in half the time.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
# No page lives long enough to repay optimising its scripts, or emulating a graphics card.
FLAGS = [
    "--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=32",
    "--disable-gpu",
    "--disable-software-rasterizer",
]

expect.set_options(timeout=20_000)


def set_password(page, link):
    """With the link that `provision` printed. It signs in."""
    page.goto(link)
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    page.wait_for_url("**/fleet/")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with installation(tmp_path_factory.mktemp("server")) as made:
        made.greeting = made.serve()
        made.tokens, made.links = made.provision(TEAM)
        made.dev, made.laptop = made.api(made.tokens["dev"]), made.api(made.tokens["laptop"])
        yield made


@pytest.fixture(scope="module")
def sign_in(browser, server):
    """The owner's cookies."""
    with browser.new_context() as context:
        set_password(context.new_page(), server.links["owner"])
        return context.storage_state()


@pytest.fixture
def page(browser, server, sign_in):
    """The owner's tab. A script error or a breach of the content policy fails the test."""
    problems = []
    with browser.new_context(base_url=server.url, storage_state=sign_in) as context:
        tab = context.new_page()
        tab.on("pageerror", problems.append)
        tab.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        yield tab
    assert problems == []
