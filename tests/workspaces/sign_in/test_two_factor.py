"""A second factor, and that no door leads around it."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.authenticator_app import code_of
from tests.cast import WEB, Api
from tests.workspaces.sign_in.browser import (
    ENTER_CODE,
    PASSWORD,
    SECURITY,
    SET_UP,
    SET_UP_FIRST,
    copyable,
    everything_stored,
    invitation,
    journal,
    link_for,
    path_of,
)
from workspaces.encryption import Secret
from workspaces.live.consumers import Watcher

NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def next_code(key):
    """The present one was spent on setting the app up."""
    return code_of(key, seconds_ahead=30)


def signs_in_with(browser, code):
    assert path_of(browser.sign_in("admin")) == ENTER_CODE
    browser.submit(ENTER_CODE, code=code)
    return browser.username == "admin"


def is_kept_out(browser):
    """Of pages, the admin console, the connector's approval and sockets."""
    code = Api().post("/device/code", {"machine_name": "laptop", "project": "acme/web"})
    pages = [*map(browser.open, ["/w/acme/fleet/", "/admin/", "/admin/login/", SET_UP])]
    pages.append(browser.submit(f"/connect/{code['user_code']}/", approve=""))
    socket = Watcher()
    socket.scope = {
        "cookies": {name: cookie.value for name, cookie in browser.cookies.items()},
        "url_route": {"kwargs": {"workspace": "acme"}},
    }
    at_the_door = all(path_of(page).startswith("/accounts/login/") for page in pages)
    assert at_the_door == (not socket._allowed_groups())
    return at_the_door


@pytest.mark.parametrize("way", ["password", "oidc", "github", "link", "link and provider"])
def test_every_way_in_asks_for_the_code(cast, admin, visitor, way):
    admin.sso("oidc", "connect")
    admin.sso("github", "connect")
    key, _ = admin.set_up_app()
    browser = visitor()
    page = {
        "password": lambda: browser.sign_in("admin"),
        "link": lambda: browser.submit(link_for(cast.admin), **NEW_PASSWORD),
        "link and provider": lambda: browser.submit(link_for(cast.admin), provider="oidc"),
    }.get(way, lambda: browser.sso(way))()

    assert path_of(page) == ENTER_CODE
    assert path_of(browser.open(SET_UP_FIRST)) == ENTER_CODE
    assert is_kept_out(browser)
    assert path_of(browser.submit(ENTER_CODE, code=next_code(key))) == "/w/acme/fleet/"
    assert not is_kept_out(browser)


def test_a_password_link_asks_for_the_code_of_someone_signed_in_too(cast, admin):
    key, _ = admin.set_up_app()

    assert path_of(admin.submit(link_for(cast.admin), **NEW_PASSWORD)) == ENTER_CODE
    admin.submit(ENTER_CODE, code=next_code(key))
    assert admin.username == "admin"


def test_turning_it_on_ends_the_sign_ins_made_without_it(admin, visitor):
    (other := visitor()).sign_in("admin")
    admin.set_up_app()

    assert is_kept_out(other)
    assert admin.username == "admin"


def test_a_wrong_first_code_turns_nothing_on_and_keeps_the_key(admin, visitor):
    key = copyable(admin.open(SET_UP))
    page = admin.submit(SET_UP, code=code_of(key, seconds_ahead=300))

    assert ("Incorrect code" in page.text, copyable(page)) == (True, key)
    assert path_of(visitor().sign_in("admin")) == "/w/acme/fleet/"


def test_each_code_works_once(admin, visitor):
    key, codes = admin.set_up_app()

    for code in (next_code(key), codes[0]):
        assert [signs_in_with(visitor(), code) for _ in range(2)] == [True, False]
    assert "9 left" in admin.open(SECURITY).text


def test_guessing_is_limited_across_browsers(admin, visitor):
    key, _ = admin.set_up_app()
    for guess in ("000000", "٠١٢٣٤٥", "-", "😀", code_of(key, seconds_ahead=300)):
        assert not signs_in_with(visitor(), guess)

    (browser := visitor()).sign_in("admin")
    assert "Too many" in browser.submit(ENTER_CODE, code=next_code(key)).text


def test_cancelling_forgets_the_password(admin, visitor):
    key, _ = admin.set_up_app()
    (browser := visitor()).sign_in("admin")
    browser.submit("/accounts/logout/")

    assert path_of(browser.submit(ENTER_CODE, code=next_code(key))) == "/accounts/login/"


def test_new_recovery_codes_and_a_new_app_end_the_old_ones(admin, visitor):
    old_key, first = admin.set_up_app()
    second = copyable(admin.submit(f"{SET_UP}codes/")).split()
    assert [signs_in_with(visitor(), codes[0]) for codes in (first, second)] == [False, True]

    key, _ = admin.set_up_app()
    tried = [next_code(old_key), second[1], next_code(key)]
    assert [signs_in_with(visitor(), code) for code in tried] == [False, False, True]

    admin.submit(f"{SET_UP}off/")
    assert path_of(visitor().sign_in("admin")) == "/w/acme/fleet/"
    assert admin.username == "admin"
    changes = ["two_factor_on", "recovery_codes_renewed", "two_factor_replaced", "two_factor_off"]
    assert journal() == changes


def test_the_key_and_the_codes_are_never_stored_readable(cast, admin):
    admin.open(SET_UP)
    stored = everything_stored()
    key, codes = admin.set_up_app()
    stored += everything_stored()
    seed = cast.admin.user.authenticator_set.get(type="recovery_codes").data["seed"]

    for secret in (key.replace(" ", ""), codes[0].replace("-", ""), Secret(seed).reveal()):
        assert secret not in stored


def test_a_lost_secret_key_lets_nobody_in_and_names_the_way_out(admin, visitor, settings):
    key, _ = admin.set_up_app()
    settings.SECRET_KEY = "another"
    (browser := visitor()).sign_in("admin")

    page = browser.submit(ENTER_CODE, code=next_code(key))

    assert (page.status_code, "reset_two_factor" in page.text) == (409, True)


def test_the_operator_resets_someone_who_is_locked_out(admin, visitor):
    admin.set_up_app()
    call_command("reset_two_factor", "Admin", stdout=StringIO())

    assert admin.username == ""
    assert path_of(visitor().sign_in("admin")) == "/w/acme/fleet/"
    assert journal()[-1] == "two_factor_reset"
    for name, error in [("admin", "does not use"), ("nobody", "no user named")]:
        with pytest.raises(CommandError, match=error):
            call_command("reset_two_factor", name)


def test_once_it_is_required_nobody_is_signed_in_without_it(cast, admin, rules):
    rules(requires_two_factor=True)
    assert is_kept_out(admin)

    assert path_of(admin.sign_in("admin", next="/w/acme/people/")) == SET_UP_FIRST
    assert is_kept_out(admin)
    saved = admin.submit(SET_UP_FIRST, code=code_of(copyable(admin.open(SET_UP_FIRST))))
    assert 'href="/w/acme/people/"' in saved.text
    assert not is_kept_out(admin)
    assert "requires two-factor" in admin.submit(f"{SET_UP}off/").text
    cast.member.get(f"{WEB}/runs")  # tokens go on working


@pytest.mark.parametrize(
    "how", [{"provider": "oidc"}, {"password1": PASSWORD, "password2": PASSWORD}]
)
def test_it_is_required_of_those_who_join(cast, visitor, rules, how):
    rules(requires_two_factor=True)
    browser = visitor()

    assert path_of(browser.submit(invitation(cast), username="ada", **how)) == SET_UP_FIRST
    assert is_kept_out(browser)
    browser.set_up_app(SET_UP_FIRST)
    assert browser.username == "ada"


def test_of_two_browsers_that_set_it_up_only_the_first_gets_in(admin, visitor, rules):
    rules(requires_two_factor=True)
    first, second = visitor(), visitor()
    first.sign_in("admin")
    key = copyable(second.sign_in("admin"))
    first.set_up_app(SET_UP_FIRST)

    second.submit(SET_UP_FIRST, code=code_of(key))

    assert (first.username, second.username) == ("admin", "")


def test_the_page_promises_a_code_only_while_it_is_on(admin):
    assert "Every sign-in also asks" not in admin.open(SECURITY).text
    admin.set_up_app()
    assert "Every sign-in also asks" in admin.open(SECURITY).text
