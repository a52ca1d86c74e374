"""What the standard leaves to a provider."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from tests.identity_provider import CLIENT_ID, published


def connects(browser):
    return "You can now sign in" in browser.sso("oidc", "connect").text


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_an_id_and_a_secret_with_punctuation_arrive_by_either_method(admin, provider, method):
    provider.discovery = {"token_endpoint_auth_methods_supported": [method]}

    assert connects(admin)


def test_an_only_key_needs_no_id(admin, provider):
    provider.keys, provider.header = [published(provider.key)], {}

    assert connects(admin)


def test_a_key_need_not_name_its_algorithm_and_is_found_among_others(admin, provider):
    key = ec.generate_private_key(ec.SECP256R1())
    others = [published(provider.key), published(provider.key, kid="one", use="enc")]
    provider.keys = [*others, published(key, "ES256", kid="one")]
    provider.signs_with = (key, "ES256")

    assert connects(admin)


def test_a_token_that_was_issued_to_us_may_have_other_audiences(admin, provider):
    provider.claims = {"aud": [CLIENT_ID, "a-project"], "azp": CLIENT_ID}

    assert connects(admin)
