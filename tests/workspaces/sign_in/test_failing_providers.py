"""Whatever a provider answers, the page is clear, the log has the cause and nobody is let in."""

import dataclasses
from base64 import b64encode

import pytest

from tests.identity_provider import CLIENT_ID, CLIENT_SECRET, DISCOVERY, new_key, published
from tests.workspaces.sign_in.browser import invitation

CALLS = [
    *(("oidc", path) for path in (DISCOVERY, "/token", "/keys", "/userinfo")),
    *(("github", f"/github/{path}") for path in ("login/oauth/access_token", "api/v3/user")),
]
FIELDS = ["issuer", "access_token", "id_token", "expires_in", "keys", "sub", "id", "login"]
NONSENSE = [
    (None, b""),
    (500, f"You sent {CLIENT_SECRET}".encode()),
    *((200, body) for body in (b"<html>\xff", b"[" * 100_000, [], {}, None, 7)),
    *((200, dict.fromkeys(FIELDS, value)) for value in (None, [1], "\x00", "9" * 300)),
]


@pytest.fixture
def refused(admin, visitor, caplog):
    """Call it to see that the admin, who has connected both, cannot sign in. Returns the log."""
    admin.sso("oidc", "connect")
    admin.sso("github", "connect")

    def sign_in(kind):
        caplog.clear()
        page = (browser := visitor()).sso(kind)
        assert (page.status_code, browser.username) == (502, "")
        assert "cannot be reached" in page.text
        assert CLIENT_SECRET not in caplog.text + page.text
        return caplog.text

    return sign_in


@pytest.mark.parametrize(("kind", "path"), CALLS)
def test_nonsense_in_place_of_any_answer(provider, refused, kind, path):
    for answer in NONSENSE:
        provider.answers = {path: answer}

        assert "Signing in with" in refused(kind)


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"aud": "another-client"}, "InvalidAudienceError"),
        ({"iss": "https://example.com"}, "InvalidIssuerError"),
        ({"aud": [CLIENT_ID, "another-client"]}, "another client"),
        ({"azp": "another-client"}, "another client"),
        ({"iat": None}, "MissingRequiredClaimError"),
        ({"exp": 1}, "ExpiredSignatureError"),
        ({"nonce": "an-earlier-one"}, "another sign-in"),
        ({"sub": "8"}, "different people"),
    ],
)
def test_an_id_token_that_is_not_for_this_sign_in(provider, refused, claims, cause):
    provider.claims = claims

    assert cause in refused("oidc")


def test_an_id_token_that_the_provider_did_not_sign(provider, refused):
    for key, algorithm in [(new_key(), "RS256"), (None, "none"), ("x" * 32, "HS256")]:
        provider.signs_with = (key, algorithm)
        for keys in (
            [published(provider.key)],
            [{"kty": "oct", "k": b64encode(b"x" * 32).decode()}],
        ):
            provider.keys = keys

            assert "does not verify" in refused("oidc")


@pytest.mark.parametrize(
    ("discovery", "cause"),
    [
        ({"issuer": "https://example.com"}, "another issuer"),
        ({"authorization_endpoint": "javascript:alert(1)"}, "authorization_endpoint"),
        ({"token_endpoint": "ftp://127.0.0.1/token"}, "token_endpoint"),
    ],
)
def test_a_discovery_document_that_leads_elsewhere(provider, refused, discovery, cause):
    provider.discovery = discovery

    assert cause in refused("oidc")


def test_a_wrong_client_secret_is_named_in_the_log(refused, rules, settings):
    wrong = [dataclasses.replace(each, client_secret="old") for each in settings.SIGN_IN.providers]
    rules(providers=wrong)

    assert "invalid_client" in refused("oidc")
    assert "incorrect_client_credentials" in refused("github")


def test_an_error_in_the_callback_is_logged_only_by_its_code(provider, refused):
    provider.refuses = "invalid_scope\nforged line"

    log = refused("oidc")

    assert ("invalid_scope" in log, "forged" in log) == (True, False)


def test_someone_whose_address_github_has_not_verified_is_told_so(visitor, provider):
    provider.answers = {"/github/login/oauth/access_token": (200, b"error=unverified_user_email")}

    assert "Verify your e-mail address" in visitor().sso("github").text


def test_a_refusal_leaves_the_invitation_unspent(cast, visitor, provider, kind):
    provider.refuses, link = "access_denied", invitation(cast)

    assert "was cancelled" in visitor().submit(link, username="ada", provider=kind).text
    assert visitor().open(link).status_code == 200


def test_the_invitation_keeps_the_username_while_the_provider_is_down(cast, visitor, provider):
    provider.answers = {DISCOVERY: (503, b"")}

    page = visitor().submit(invitation(cast), username="ada", provider="oidc")

    assert ("cannot be reached" in page.text, 'value="ada"' in page.text) == (True, True)


def test_a_providers_name_for_someone_stays_text(admin, provider, kind):
    provider.name = "<b>\x00\ud800octo"

    assert "As &lt;b&gt;octo" in admin.sso(kind, "connect").text
