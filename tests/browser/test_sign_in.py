import re

import pytest
from playwright.sync_api import expect

from tests.authenticator_app import code_of
from tests.browser.test_accessibility import problems_on
from tests.identity_provider import providing
from tests.server import installation


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with providing() as provider, installation(tmp_path_factory.mktemp("server")) as made:
        made.environment |= provider.environment | {"WATCHKEEP_REQUIRE_TWO_FACTOR": "1"}
        made.first_link = re.search(r"\S+/join/\S+", made.serve())[0]
        yield made


@pytest.fixture(scope="module")
def sign_in():
    """Nobody's cookies."""


def test_the_first_admin_joins_with_a_provider_and_comes_back_with_another(page, server):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 800})

    def arrives_at(heading):
        expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
        page.wait_for_load_state()
        assert list(problems_on(page)) == []

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.goto(server.first_link)
    arrives_at("Create the first admin")
    page.get_by_label("Username").fill("ada")
    press("Continue with Acme ID")

    arrives_at("Set up two-factor sign-in")
    page.get_by_label("Code from the app").fill(code_of(page.locator("pre").inner_text()))
    press("Turn on")
    arrives_at("Save your recovery codes")
    recovery_code = page.locator("pre").inner_text().split()[0]

    page.goto("/accounts/security/")
    press("Connect")
    expect(page.get_by_text("You can now sign in with GitHub.")).to_be_visible()
    arrives_at("Sign-in and security")

    page.context.clear_cookies()
    page.goto("/accounts/security/")
    arrives_at("Sign in")
    press("Continue with GitHub")
    arrives_at("Enter your code")
    page.get_by_label("Code").fill(recovery_code)
    page.keyboard.press("Enter")
    expect(page.get_by_text("9 left")).to_be_visible()
