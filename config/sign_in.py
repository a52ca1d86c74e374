"""Reads from the environment how people sign in: see docs/sign-in.md."""

import os
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config import environment
from workspaces.accounts.rules import GITHUB, Provider, Rules, is_secure

LONGEST_ADDRESS = 200  # allauth's column


def read_rules() -> Rules:
    rules = Rules(
        providers=tuple(filter(None, [_oidc(), _github()])),
        takes_passwords=environment.switch("WATCHKEEP_PASSWORDS", default=True),
        requires_two_factor=environment.switch("WATCHKEEP_REQUIRE_TWO_FACTOR"),
    )
    if not (rules.takes_passwords or rules.providers):
        raise ImproperlyConfigured(
            "With WATCHKEEP_PASSWORDS=0 and no provider, nobody could sign in. "
            "Set WATCHKEEP_OIDC_ISSUER or WATCHKEEP_GITHUB_CLIENT_ID."
        )
    return rules


def _oidc() -> Provider | None:
    given = _group("WATCHKEEP_OIDC_", needs=["ISSUER", "CLIENT_ID", "CLIENT_SECRET"], may="NAME")
    if not given:
        return None
    issuer = given["ISSUER"].removesuffix("/.well-known/openid-configuration")
    url = _address("WATCHKEEP_OIDC_ISSUER", issuer)
    name = given["NAME"] or urlsplit(url).netloc
    return Provider("oidc", name, url, given["CLIENT_ID"], given["CLIENT_SECRET"])


def _github() -> Provider | None:
    given = _group("WATCHKEEP_GITHUB_", needs=["CLIENT_ID", "CLIENT_SECRET"], may="URL")
    if not given:
        return None
    url = _address("WATCHKEEP_GITHUB_URL", given["URL"] or GITHUB)
    return Provider("github", "GitHub", url, given["CLIENT_ID"], given["CLIENT_SECRET"])


def _group(prefix: str, *, needs: list[str], may: str) -> dict[str, str] | None:
    """Variables that are set together, or not at all."""
    given = {name: os.environ.get(prefix + name, "").strip() for name in [*needs, may]}
    one_set = next((name for name, value in given.items() if value), None)
    if one_set is None:
        return None
    if missing := [prefix + name for name in needs if not given[name]]:
        raise ImproperlyConfigured(f"{prefix}{one_set} needs {' and '.join(missing)} too.")
    return given


def _address(name: str, url: str) -> str:
    if not is_secure(url) or len(url) > LONGEST_ADDRESS or set(url) & set("@?# "):
        # Without the value, which could be a secret in the wrong place.
        raise ImproperlyConfigured(
            f"{name} must be an https:// address of up to {LONGEST_ADDRESS} characters, "
            "with no password or query."
        )
    return url.rstrip("/")
