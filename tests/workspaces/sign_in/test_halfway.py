"""A sign-in that waits for a provider or for a code."""

from tests.authenticator_app import code_of
from tests.workspaces.sign_in.browser import (
    ENTER_CODE,
    SET_UP_FIRST,
    everything_stored,
    invitation,
    path_of,
)


def test_the_invitation_that_it_leads_to_is_not_stored(cast, admin, visitor):
    admin.sso("oidc", "connect")
    key, _ = admin.set_up_app()
    link, browser = invitation(cast), visitor()

    leaving = browser.post("/accounts/sso/oidc/", {"next": link})
    assert link not in everything_stored()
    browser.open(browser.callback_from(leaving))
    assert link not in everything_stored()
    assert path_of(browser.submit(ENTER_CODE, code=code_of(key, seconds_ahead=30))) == link


def test_a_cookie_from_before_the_password_does_not_share_it(admin, visitor, rules):
    rules(requires_two_factor=True)
    earlier, browser = visitor(), visitor()
    earlier.post("/accounts/sso/oidc/")
    browser.cookies["sessionid"] = earlier.cookies["sessionid"].value

    assert path_of(browser.sign_in("admin")) == SET_UP_FIRST
    assert path_of(earlier.open(SET_UP_FIRST)) == "/accounts/login/"


def test_an_invited_person_who_tries_to_sign_in_is_led_back(cast, visitor):
    link = invitation(cast)

    page = visitor().sso("oidc", next=link)

    assert "No account here" in page.text
    assert f'href="{link}">Back to the invitation' in page.text
