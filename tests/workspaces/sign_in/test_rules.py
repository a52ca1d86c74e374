"""What the operator sets."""

import os
from unittest import mock

import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ImproperlyConfigured
from django.test import RequestFactory

from config.provisioning.apply import apply
from config.provisioning.declarations import read_declarations
from config.sign_in import read_rules
from tests.workspaces.sign_in.browser import CONFIRM, PASSWORD, invitation, link_for
from workspaces.accounts.protocols import GitHub
from workspaces.console.site import console
from workspaces.models import User

GITHUB = {"GITHUB_CLIENT_ID": "id", "GITHUB_CLIENT_SECRET": "hush"}
OIDC = {"OIDC_CLIENT_ID": "id", "OIDC_CLIENT_SECRET": "hush"}


def rules_from(variables):
    with mock.patch.dict(os.environ, {f"WATCHKEEP_{k}": v for k, v in variables.items()}):
        return read_rules()


@pytest.mark.parametrize(
    ("variables", "error"),
    [
        (OIDC, "needs WATCHKEEP_OIDC_ISSUER too"),
        ({"GITHUB_CLIENT_ID": "id"}, "needs WATCHKEEP_GITHUB_CLIENT_SECRET too"),
        (OIDC | {"OIDC_ISSUER": "http://id.example.com"}, "WATCHKEEP_OIDC_ISSUER must be"),
        (OIDC | {"OIDC_ISSUER": "https://["}, "WATCHKEEP_OIDC_ISSUER must be"),
        (GITHUB | {"GITHUB_URL": "https://me:hush@example.com"}, "WATCHKEEP_GITHUB_URL must be"),
        ({"PASSWORDS": "0"}, "nobody could sign in"),
        ({"REQUIRE_TWO_FACTOR": "yes"}, "WATCHKEEP_REQUIRE_TWO_FACTOR must be 1 or 0"),
    ],
)
def test_a_wrong_variable_is_named(variables, error):
    with pytest.raises(ImproperlyConfigured, match=error) as raised:
        rules_from(variables)

    assert "hush" not in str(raised.value)


@pytest.mark.parametrize("ending", ["", "/", "/.well-known/openid-configuration"])
def test_an_issuer_is_the_same_however_it_is_written(ending):
    rules = rules_from(OIDC | {"OIDC_ISSUER": f"https://id.example.com/acme{ending}"})

    assert [(each.name, each.url) for each in rules.providers] == [
        ("id.example.com", "https://id.example.com/acme")
    ]
    assert "hush" not in repr(rules)


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.example.com/", "https://git.example.com/api/v3"),
    ],
)
def test_each_kind_of_github_has_its_api(url, api):
    [provider] = rules_from(GITHUB | {"GITHUB_URL": url}).providers

    assert GitHub(RequestFactory().get("/"), provider).profile_url == f"{api}/user"


def test_without_passwords_no_page_takes_one(cast, admin, visitor, rules):
    admin.sso("oidc", "connect")
    rules(takes_passwords=False)
    browser, new = visitor(), {"password1": "another phrase", "password2": "another phrase"}

    assert 'type="password"' not in browser.open("/accounts/login/").text
    assert "takes no passwords" in browser.sign_in("admin").text
    browser.submit(invitation(cast), username="ada", **new)
    browser.submit(link_for(cast.member), **{f"new_{name}": new[name] for name in new})
    assert browser.username == ""
    assert not User.objects.filter(username="ada").exists()
    assert not User.objects.get(username="member").has_usable_password()

    assert (
        admin.submit("/accounts/password/change/", oldpassword=PASSWORD, **new).status_code == 409
    )
    assert "only way" in admin.sso("oidc", "disconnect").text
    admin.leave_open()
    assert "Confirm that it is you" in admin.submit(CONFIRM, password=PASSWORD).text


def test_without_passwords_a_password_link_connects_a_provider(cast, visitor, rules):
    rules(takes_passwords=False)
    link, browser = link_for(cast.member), visitor()

    assert 'type="password"' not in browser.open(link).text
    browser.submit(link, provider="github")
    assert browser.username == "member"


def test_provisioning_prints_links_only_for_those_with_no_way_in(cast, visitor, tmp_path):
    visitor().submit(link_for(cast.member), provider="github")
    file = tmp_path / "team.toml"
    file.write_text('[[workspaces]]\nslug = "new"\nmembers = { member = "admin", ada = "member" }')

    assert list(apply(read_declarations(file)).links) == ["ada"]


def test_a_sign_in_from_before_there_were_rounds_lasts(cast):
    user = cast.member.user

    assert user.get_session_auth_hash() == AbstractBaseUser.get_session_auth_hash(user)


def test_the_console_shows_none_of_allauths_tables():
    assert [model for model in console._registry if model.__module__.startswith("allauth")] == []
