"""Single sign-on. Joining starts on the invitation's page, and comes back here too."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from workspaces.access import require_user
from workspaces.accounts import handshake, visits
from workspaces.accounts.handshake import Errand, provider_of
from workspaces.accounts.resets import Reset
from workspaces.actions import identities
from workspaces.actions.identities import Identity
from workspaces.actions.invitations import invitation_with
from workspaces.actions.two_factor import has_two_factor
from workspaces.errors import Conflict
from workspaces.web.request import Request, if_ours


@login_not_required
@require_POST
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def sign_in(request: Request, kind: str) -> HttpResponse:
    errand = Errand("sign in", _destination(request))
    return handshake.leave(request, provider=provider_of(kind), errand=errand)


@require_POST
def confirm(request: Request, kind: str) -> HttpResponse:
    errand = Errand("confirm", _destination(request))
    return handshake.leave(request, provider=provider_of(kind), errand=errand)


@require_POST
@visits.confirmed
def connect(request: Request, kind: str) -> HttpResponse:
    return handshake.leave(request, provider=provider_of(kind), errand=Errand("connect"))


@require_POST
@visits.confirmed
def disconnect(request: Request, kind: str) -> HttpResponse:
    provider = provider_of(kind)
    identities.disconnect_provider(actor=request.actor, provider=provider)
    update_session_auth_hash(request, require_user(request.actor))
    messages.success(request, f"Disconnected {provider}.")
    return redirect("security")


@login_not_required
@require_GET
@never_cache
def callback(request: Request, kind: str) -> HttpResponse:
    identity, errand = handshake.come_back(request, provider=provider_of(kind))
    finish = {"sign in": _sign_in, "confirm": _confirm, "connect": _connect, "join": _join}
    return finish[errand.purpose](request, identity, errand)


def _sign_in(request: Request, identity: Identity, errand: Errand) -> HttpResponse:
    user = identities.owner_of(identity)
    if user is None:
        is_invited = errand.destination.startswith("/join/")
        context = {"identity": identity, "link": errand.destination if is_invited else ""}
        return render(request, "socialaccount/unknown.html", context, status=403)
    return visits.sign_in(request, user=user, destination=errand.destination)


def _confirm(request: Request, identity: Identity, errand: Errand) -> HttpResponse:
    user = require_user(request.actor)
    if has_two_factor(user):
        raise Conflict("Confirm with a code from your authenticator app instead.")
    if identities.owner_of(identity) != user:
        raise Conflict(
            f"That {identity.provider} account is not the one that {user} signs in with."
        )
    visits.note_confirmed(request)
    return redirect(errand.destination)


def _connect(request: Request, identity: Identity, errand: Errand) -> HttpResponse:
    identities.connect_identity(actor=request.actor, identity=identity)
    update_session_auth_hash(request, require_user(request.actor))
    messages.success(request, f"You can now sign in with {identity.provider}.")
    return redirect("security")


def _join(request: Request, identity: Identity, errand: Errand) -> HttpResponse:
    invitation = invitation_with(hashed=errand.invitation)
    if owner := invitation.sets_password_of:
        reset = Reset.to_identity(invitation, identity)
        return visits.sign_in(request, user=owner, destination=errand.destination, reset=reset)
    user = identities.join_with_identity(
        invitation=invitation, identity=identity, username=errand.username
    )
    return visits.sign_in(request, user=user, destination=errand.destination)


def _destination(request: Request) -> str:
    return if_ours(request.POST.get("next", ""), default=reverse("home"))
