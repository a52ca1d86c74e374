"""Joining, signing in, connecting and disconnecting, with each kind of provider."""

import dataclasses
from urllib.parse import urlsplit

import pytest

from tests.identity_provider import CLIENT_SECRET, DISCOVERY
from tests.workspaces.sign_in.browser import (
    PASSWORD,
    SECURITY,
    everything_stored,
    invitation,
    journal,
    link_for,
    path_of,
)
from workspaces.actions.invitations import invite_first_admin
from workspaces.models import Invitation, User


def test_an_invited_person_joins_and_later_signs_in_without_a_password(cast, visitor, kind):
    link, first, second = invitation(cast), visitor(), visitor()

    assert path_of(first.submit(link, username="ada", provider=kind)) == "/w/acme/fleet/"
    assert path_of(second.sso(kind, next="/w/acme/people/")) == "/w/acme/people/"
    assert (first.username, second.username) == ("ada", "ada")
    assert not User.objects.get(username="ada").has_usable_password()
    assert visitor().open(link).status_code == 404
    assert "As octo" in second.open(SECURITY).text


def test_the_first_admin_can_join_with_a_provider(visitor):
    visitor().submit(urlsplit(invite_first_admin()).path, username="ada", provider="oidc")

    assert User.objects.get(username="ada").is_superuser


@pytest.mark.parametrize(
    ("name", "error"), [("", "required"), ("Admin", "taken"), ("a b", "valid")]
)
def test_the_username_is_checked_before_leaving(cast, visitor, provider, name, error):
    page = visitor().submit(invitation(cast), username=name, provider="oidc")

    assert error in page.text
    assert provider.asked == []


def test_a_link_withdrawn_on_the_way_makes_no_account(cast, visitor):
    browser = visitor()
    leaving = browser.post(invitation(cast), {"username": "ada", "provider": "oidc"})
    Invitation.objects.all().delete()

    assert "was withdrawn" in browser.open(browser.callback_from(leaving)).text
    assert not User.objects.filter(username="ada").exists()


def test_an_identity_belongs_to_one_account(cast, admin, visitor, kind):
    visitor().submit(invitation(cast), username="ada", provider=kind)
    link = invitation(cast)

    assert "another account" in admin.sso(kind, "connect").text
    assert "another account" in visitor().submit(link, username="ada2", provider=kind).text
    assert not User.objects.filter(username="ada2").exists()
    assert visitor().open(link).status_code == 200


def test_the_same_name_and_verified_email_open_no_account(cast, visitor, provider, kind):
    User.objects.filter(username="admin").update(email="admin@example.com")
    cast.admin.user.emailaddress_set.create(email="admin@example.com", verified=True, primary=True)
    provider.name, browser, before = "admin", visitor(), User.objects.count()

    page = browser.sso(kind)

    assert (page.status_code, "No account here" in page.text) == (403, True)
    assert (browser.username, User.objects.count()) == ("", before)


def test_a_renamed_person_is_still_known(admin, visitor, provider, kind):
    admin.sso(kind, "connect")
    provider.name, browser = "renamed", visitor()
    browser.sso(kind)

    assert browser.username == "admin"


def test_the_same_id_at_another_provider_is_somebody_else(admin, visitor):
    admin.sso("oidc", "connect")

    assert visitor().sso("github").status_code == 403


def test_the_same_id_after_the_issuer_changed_is_somebody_else(admin, visitor, provider, settings):
    admin.sso("oidc", "connect")
    moved = provider.url.replace("127.0.0.1", "localhost")
    provider.discovery, provider.claims = {"issuer": moved}, {"iss": moved}
    oidc = dataclasses.replace(settings.SIGN_IN.providers[0], url=moved)
    settings.SIGN_IN = dataclasses.replace(settings.SIGN_IN, providers=(oidc,))

    assert "No account here" in visitor().sso("oidc").text


def test_disconnecting_ends_what_the_provider_let_in(admin, visitor, kind):
    assert "You can now sign in" in admin.sso(kind, "connect").text
    (other := visitor()).sso(kind)
    assert other.username == "admin"

    assert "Disconnected" in admin.sso(kind, "disconnect").text
    assert (admin.username, other.username) == ("admin", "")
    assert other.sso(kind).status_code == 403
    assert journal() == ["provider_connected", "provider_disconnected"]


def test_the_last_way_in_stays_until_there_is_another(cast, visitor):
    (ada := visitor()).submit(invitation(cast), username="ada", provider="oidc")
    ada.sso("github", "connect")
    ada.sso("oidc", "disconnect")

    assert "only way" in ada.sso("github", "disconnect").text
    assert path_of(ada.open("/accounts/password/change/")) == "/accounts/password/set/"
    ada.submit("/accounts/password/set/", password1=PASSWORD, password2=PASSWORD)
    assert "Disconnected" in ada.sso("github", "disconnect").text
    assert path_of(visitor().sign_in("ada")) == "/w/acme/fleet/"


def test_a_password_link_replaces_a_lost_identity(cast, admin, visitor, provider):
    admin.sso("github", "connect")
    provider.id, browser = 8, visitor()

    browser.submit(link_for(cast.admin), provider="github")

    assert (browser.username, admin.username) == ("admin", "")
    provider.id = 7
    assert visitor().sso("github").status_code == 403


def test_a_suspended_person_is_not_let_in(admin, visitor):
    admin.sso("oidc", "connect")
    User.objects.filter(username="admin").update(is_active=False)

    assert "inactive" in visitor().sso("oidc").text


def test_a_callback_works_once_and_only_in_the_browser_that_left(admin, visitor, kind):
    callback = admin.callback_from(admin.post(f"/accounts/sso/{kind}/connect/"))

    assert "another browser" in visitor().open(callback).text
    assert "You can now sign in" in admin.open(callback).text
    assert "was used" in admin.open(callback).text


def test_a_callback_works_only_for_the_provider_that_was_asked(visitor):
    browser = visitor()
    callback = browser.callback_from(browser.post("/accounts/sso/oidc/"))

    assert browser.open(callback.replace("/oidc/", "/github/")).status_code == 409


def test_signing_in_leads_to_this_site_only(admin, visitor):
    admin.sso("oidc", "connect")

    assert path_of(visitor().sso("oidc", next="//example.com/x")) == "/w/acme/fleet/"


def test_the_redirect_uri_is_at_the_public_address(admin, provider, settings, kind):
    settings.PUBLIC_URL = "https://watchkeep.example.com"

    assert "You can now sign in" in admin.sso(kind, "connect").text
    callback = f"https://watchkeep.example.com/accounts/sso/{kind}/callback/"
    assert provider.asked[0]["redirect_uri"] == callback


def test_no_secret_or_token_is_stored(cast, visitor, kind):
    link, browser = invitation(cast), visitor()
    leaving = browser.post(link, {"username": "ada", "provider": kind})
    stored = everything_stored()
    browser.open(browser.callback_from(leaving))
    stored += everything_stored()

    assert "octo" in stored
    for secret in (CLIENT_SECRET, "access-", "id_token", link.split("/")[2], "@example.com"):
        assert secret not in stored


def test_a_provider_that_names_no_way_to_send_the_secret_gets_basic(admin, provider):
    _, discovery = provider.answer(DISCOVERY, form={}, authorization="")
    del discovery["token_endpoint_auth_methods_supported"]
    provider.answers = {DISCOVERY: (200, discovery)}

    assert "You can now sign in" in admin.sso("oidc", "connect").text


def test_a_providers_own_query_is_kept(admin, provider):
    provider.discovery = {"authorization_endpoint": f"{provider.url}/authorize?policy=staff"}

    assert "You can now sign in" in admin.sso("oidc", "connect").text
    assert provider.asked[0]["policy"] == "staff"
