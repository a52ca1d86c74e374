from tests.authenticator_app import code_of
from tests.workspaces.sign_in.browser import ENTER_CODE, PASSWORD


def test_wrong_passwords_count_together_whichever_host_is_named(admin, visitor):
    browser = visitor()
    for port in range(1, 6):
        guess = {"login": "admin", "password": "wrong"}
        browser.post("/accounts/login/", guess, headers={"Host": f"localhost:{port}"})

    assert "Too many" in browser.sign_in("admin").text


def test_slow_guessing_of_codes_is_stopped_until_the_password_changes(admin, visitor, settings):
    key, _ = admin.set_up_app()
    # As if minutes passed between the guesses.
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"login_failed": None}
    (browser := visitor()).sign_in("admin")
    for _ in range(20):
        assert "Incorrect" in browser.submit(ENTER_CODE, code="0").text

    right = code_of(key, seconds_ahead=30)
    assert "Too many" in browser.submit(ENTER_CODE, code=right).text

    new = "quite another phrase"
    admin.submit("/accounts/password/change/", oldpassword=PASSWORD, password1=new, password2=new)
    browser.submit("/accounts/login/", login="admin", password=new)
    browser.submit(ENTER_CODE, code=right)
    assert browser.username == "admin"
