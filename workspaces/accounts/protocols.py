"""allauth's OIDC and GitHub clients, set up from a `Provider`.

They are not installed as apps, so they bring no routes, and read no secret from a table.
"""

from functools import cached_property
from typing import Any
from urllib.parse import quote_plus, urlsplit

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.github.provider import GitHubProvider
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.oauth2.views import OAuth2Adapter
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from workspaces.accounts.id_tokens import Untrustworthy, subject_of
from workspaces.accounts.rules import GITHUB, Provider, is_secure


class Protocol(OAuth2Adapter):  # type: ignore[misc]
    """One serves a whole request, so that discovery is fetched once."""

    provider_class: Any

    def __init__(self, request: HttpRequest, provider: Provider) -> None:
        self.request, self.provider = request, provider
        self.app = SocialApp(
            provider_id=provider.url,
            client_id=provider.client_id,
            secret=provider.client_secret,
            settings={"server_url": provider.url, "oauth_pkce_enabled": True},
        )

    def get_provider(self) -> Any:
        provider = self.provider_class(self.request, app=self.app)
        provider.get_oauth2_adapter = lambda request: self
        return provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        """Not from the request, whose scheme and host are a proxy's doing."""
        return settings.PUBLIC_URL + reverse("provider-callback", args=[self.provider.kind])

    def token_client(self) -> Any:
        """For the token endpoint alone. `get_client` also makes the address to send a person to."""
        return self.get_client(self.request, self.app)

    def parameters(self, *, nonce: str, afresh: bool) -> dict[str, str]:
        """For the address that the person is sent to."""
        raise NotImplementedError

    def identify(self, answer: dict[str, Any], *, nonce: str) -> SocialLogin:
        """From the token endpoint's answer."""
        raise NotImplementedError


class Oidc(Protocol, OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    provider_class = OpenIDConnectProvider

    @cached_property
    def openid_config(self) -> dict[str, Any]:
        found: dict[str, Any] = super().openid_config
        if found["issuer"].rstrip("/") != self.provider.url:
            raise Untrustworthy("its discovery document names another issuer")
        for name in ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri"):
            if not is_secure(found.get(name, "")):
                raise Untrustworthy(f"its discovery document has no https:// {name}")
        # The standard's default, which is not allauth's.
        return {"token_endpoint_auth_methods_supported": ["client_secret_basic"]} | found

    def token_client(self) -> Any:
        """OAuth has the id and the secret form-encoded inside Basic, and allauth does not."""
        client = super().token_client()
        if client.basic_auth:
            client.consumer_key = quote_plus(self.app.client_id)
            client.consumer_secret = quote_plus(self.app.secret)
        return client

    def parameters(self, *, nonce: str, afresh: bool) -> dict[str, str]:
        return {"nonce": nonce} | ({"prompt": "login"} if afresh else {})

    def identify(self, answer: dict[str, Any], *, nonce: str) -> SocialLogin:
        if not answer.get("id_token"):
            raise Untrustworthy("it sent no ID token")
        subject = subject_of(
            answer["id_token"],
            issuer=self.openid_config["issuer"],
            keys=self._published_keys(),
            client_id=self.provider.client_id,
            nonce=nonce,
        )
        login = self.complete_login(self.request, self.app, self.parse_token(answer), response={})
        if subject != login.account.uid:
            raise Untrustworthy("its ID token and its userinfo name different people")
        return login

    def _published_keys(self) -> list[dict[str, Any]]:
        with get_adapter().get_requests_session() as session:
            response = session.get(self.openid_config["jwks_uri"])
        response.raise_for_status()
        return list(response.json()["keys"])


class GitHub(Protocol, GitHubOAuth2Adapter):  # type: ignore[misc]
    provider_class = GitHubProvider

    def __init__(self, request: HttpRequest, provider: Provider) -> None:
        super().__init__(request, provider)
        self.authorize_url = f"{provider.url}/login/oauth/authorize"
        self.access_token_url = f"{provider.url}/login/oauth/access_token"
        is_hosted = provider.url == GITHUB or provider.url.endswith(".ghe.com")
        api = (
            f"https://api.{urlsplit(provider.url).netloc}"
            if is_hosted
            else f"{provider.url}/api/v3"
        )
        self.profile_url = f"{api}/user"

    def parameters(self, *, nonce: str, afresh: bool) -> dict[str, str]:
        return {"prompt": "select_account"} if afresh else {}

    def identify(self, answer: dict[str, Any], *, nonce: str) -> SocialLogin:
        login = self.complete_login(self.request, self.app, self.parse_token(answer))
        if not login.account.uid.isdecimal():
            raise Untrustworthy("its user has no id")
        return login


PROTOCOLS = {"oidc": Oidc, "github": GitHub}
