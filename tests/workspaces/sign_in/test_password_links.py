"""Where there is a second factor, a password link alone changes nothing."""

import pytest

from tests.authenticator_app import code_of
from tests.workspaces.sign_in.browser import ENTER_CODE, everything_stored, link_for, path_of
from workspaces.models import User

NEW = "quite another phrase"
NEW_PASSWORD = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def code(admin):
    key, _ = admin.set_up_app()
    return code_of(key, seconds_ahead=30)


def ways_in():
    user = User.objects.get(username="admin")
    return user.check_password(NEW), user.socialaccount_set.exists()


@pytest.mark.parametrize(
    ("choice", "afterwards"), [(NEW_PASSWORD, (True, False)), ({"provider": "oidc"}, (False, True))]
)
def test_it_takes_effect_with_the_code(cast, admin, visitor, code, choice, afterwards):
    link, browser = link_for(cast.admin), visitor()

    browser.submit(link, **choice)
    assert "Incorrect" in browser.submit(ENTER_CODE, code="0").text
    assert (ways_in(), admin.username) == ((False, False), "admin")
    assert visitor().open(link).status_code == 200
    assert NEW not in everything_stored()

    browser.submit(ENTER_CODE, code=code)
    assert (ways_in(), admin.username, browser.username) == (afterwards, "", "admin")
    assert visitor().open(link).status_code == 404


def test_one_that_expires_before_the_code_signs_nobody_in(cast, visitor, code):
    (browser := visitor()).submit(link_for(cast.admin), **NEW_PASSWORD)
    cast.admin.user.password_links.update(expires_at="2020-01-01T00:00:00Z")

    assert "has expired" in browser.submit(ENTER_CODE, code=code).text
    assert path_of(browser.open(ENTER_CODE)) == "/accounts/login/"
    assert (ways_in(), browser.username) == ((False, False), "")


def test_each_link_has_its_own_count_of_wrong_codes(cast, visitor, code, settings):
    settings.ACCOUNT_RATE_LIMITS = {"wrong_codes": "1/d/key", "login_failed": None}
    browser, first = visitor(), link_for(cast.admin)
    browser.sign_in("admin")
    assert "Incorrect" in browser.submit(ENTER_CODE, code="0").text

    for outcome in ("Incorrect", "Too many"):
        (browser := visitor()).submit(first, **NEW_PASSWORD)
        assert outcome in browser.submit(ENTER_CODE, code="0").text

    browser.submit(link_for(cast.admin), **NEW_PASSWORD)
    browser.submit(ENTER_CODE, code=code)
    assert browser.username == "admin"
