"""The way to a provider and back, which ends in an identity or in a refusal."""

import json
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Literal

from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workspaces.accounts.id_tokens import Untrustworthy
from workspaces.accounts.protocols import PROTOCOLS
from workspaces.accounts.rules import Provider
from workspaces.actions.identities import Identity
from workspaces.encryption import Secret
from workspaces.errors import Conflict

logger = logging.getLogger(__name__)

# OSError covers the network. The rest is how allauth meets an answer of the wrong shape.
FAILURES = (
    *(Untrustworthy, OAuth2Error, OSError, ImproperlyConfigured, RecursionError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)
ERROR_CODES = re.compile(
    "(invalid|unauthorized|unsupported)_(client|grant|request|scope|response_type)"
    "|server_error|temporarily_unavailable|application_suspended"
    "|incorrect_client_credentials|redirect_uri_mismatch|bad_verification_code"
    "|unverified_user_email|(interaction|login|consent|account_selection)_required"
)


@dataclass(frozen=True)
class Errand:
    """Why someone went to a provider. It never travels, and waits in their session encrypted,
    because its destination may be an invitation's link."""

    purpose: Literal["sign in", "confirm", "connect", "join"]
    destination: str = ""
    invitation: str = ""  # its digest
    username: str = ""


class ProviderFailed(Conflict):
    status = 502
    code = "provider_failed"


def provider_of(kind: str) -> Provider:
    provider: Provider
    for provider in settings.SIGN_IN.providers:
        if provider.kind == kind:
            return provider
    raise Conflict("This server has no such way to sign in.")


def leave(request: HttpRequest, *, provider: Provider, errand: Errand) -> HttpResponse:
    """A page that moves on by itself. Chromium holds every redirect after a form to the
    policy's form-action, and a provider may redirect to hosts that we cannot know."""
    protocol, nonce = PROTOCOLS[provider.kind](request, provider), secrets.token_urlsafe()
    parameters = protocol.parameters(nonce=nonce, afresh=errand.purpose == "confirm")
    sealed = Secret.of(json.dumps(asdict(errand))).sealed
    with _asking(provider):
        redirect = protocol.get_provider().redirect(
            request, "login", data=sealed, nonce=nonce, auth_params=parameters
        )
    endpoint, _, query = redirect.url.partition("?")
    url = f"{endpoint}?{query.replace('?', '&')}"  # allauth overlooks an endpoint's own query
    response = render(request, "socialaccount/leaving.html", {"provider": provider, "url": url})
    response["Refresh"] = f"0; url={url}"
    return response


def come_back(request: HttpRequest, *, provider: Provider) -> tuple[Identity, Errand]:
    protocol = PROTOCOLS[provider.kind](request, provider)
    try:
        state = protocol.get_provider().unstash_redirect_state(request, request.GET.get("state"))
    except PermissionDenied:
        raise Conflict(
            "This sign-in has expired, was used, or began in another browser or at another "
            f"address. Start again at {settings.PUBLIC_URL}."
        ) from None
    if request.GET.get("error") == "access_denied":
        raise Conflict(f"The sign-in was cancelled, or {provider} refused it. Nothing has changed.")

    with _asking(provider):
        if "error" in request.GET or "code" not in request.GET:
            raise OAuth2Error(request.GET.get("error", ""))
        client = protocol.token_client()
        answer = client.get_access_token(request.GET["code"], state["pkce_code_verifier"])
        login = protocol.identify(answer, nonce=state["nonce"])
        if not login.account.uid.isprintable():
            raise Untrustworthy("its user's id is not text")
        label = "".join(filter(str.isprintable, login.user.username or login.user.email))
    errand = Errand(**json.loads(Secret(state["data"]).reveal()))
    return Identity(provider, login.account.uid, label), errand


@contextmanager
def _asking(provider: Provider) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        logger.error("Signing in with %s failed: %s", provider, cause := _cause(error))
        if cause.endswith("unverified_user_email"):
            raise Conflict(f"Verify your e-mail address at {provider}, and try again.") from None
        raise ProviderFailed(
            f"{provider} cannot be reached, or gave an answer that Watchkeep cannot use. Nothing "
            "has changed. Try again; the server's log has the cause."
        ) from None


def _cause(error: Exception) -> str:
    """Never a library's message, which quotes the answer, and so perhaps a token or our secret."""
    if isinstance(error, Untrustworthy):
        return str(error)
    if code := ERROR_CODES.search(str(error)):
        return f"it answered {code[0]}"
    if (response := getattr(error, "response", None)) is not None:
        return f"it answered with the status {response.status_code}"
    return "it gave no access token" if isinstance(error, OAuth2Error) else type(error).__name__
