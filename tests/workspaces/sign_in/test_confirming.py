"""A browser that was left open is not enough to change how its person signs in."""

from tests.authenticator_app import code_of
from tests.workspaces.sign_in.browser import (
    CONFIRM,
    PASSWORD,
    SECURITY,
    SET_UP,
    invitation,
    journal,
    path_of,
)


def test_every_change_asks_first(admin, provider):
    admin.sso("oidc", "connect")
    admin.set_up_app()
    admin.leave_open()
    before = journal()
    changes = ["sso/github/connect/", "sso/oidc/disconnect/", "password/set/"]
    changes += ["two-factor/", "two-factor/codes/", "two-factor/off/"]

    assert {path_of(admin.submit(f"/accounts/{change}")) for change in changes} == {CONFIRM}
    assert journal() == before


def test_a_password_confirms(admin):
    admin.leave_open()

    assert "Incorrect" in admin.submit(CONFIRM, password="wrong").text
    assert path_of(admin.open(SET_UP)) == CONFIRM
    assert path_of(admin.submit(f"{CONFIRM}?next={SET_UP}", password=PASSWORD)) == SET_UP


def test_someone_without_a_password_confirms_with_their_own_identity(cast, visitor, provider, kind):
    (ada := visitor()).submit(invitation(cast), username="ada", provider=kind)
    ada.leave_open()
    assert "Continue with" in ada.open(SET_UP).text

    provider.id = 8
    assert "is not the one" in ada.sso(kind, "confirm").text
    assert path_of(ada.open(SET_UP)) == CONFIRM

    provider.id = 7
    assert path_of(ada.sso(kind, "confirm", next=SET_UP)) == SET_UP
    assert provider.asked[-1]["prompt"] == {"oidc": "login", "github": "select_account"}[kind]
    assert len(ada.set_up_app()[1]) == 10


def test_with_two_factors_only_a_code_confirms(admin):
    admin.sso("oidc", "connect")
    key, _ = admin.set_up_app()
    admin.leave_open()
    admin.submit(CONFIRM, password=PASSWORD)
    admin.sso("oidc", "confirm")

    assert path_of(admin.open(SECURITY)) == CONFIRM
    assert path_of(admin.submit(CONFIRM, code=code_of(key, seconds_ahead=30))) == SECURITY
