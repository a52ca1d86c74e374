"""Entering a code while signing in, and looking after the app and the recovery codes."""

from base64 import b64encode
from collections.abc import Callable
from textwrap import wrap

from allauth.account.stages import LoginStageController
from allauth.mfa.adapter import get_adapter
from allauth.mfa.totp.internal.auth import generate_totp_secret
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from workspaces.access import require_user
from workspaces.accounts import visits
from workspaces.accounts.forms import CodeForm, FirstCodeForm
from workspaces.accounts.stages import EnterCode, SetUpApp, SpendLink
from workspaces.actions import two_factor as actions
from workspaces.actor import Actor
from workspaces.encryption import Secret
from workspaces.models import User
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@login_not_required
@never_cache
@sensitive_post_parameters()
def enter_code(request: Request) -> HttpResponse:
    stage = LoginStageController.enter(request, EnterCode.key)
    if stage is None:
        return _nothing_pending(request)
    reset = SpendLink.reset_in(stage.login)
    form = CodeForm(posted(request), user=stage.login.user, link=reset.link if reset else "")
    if form.is_valid():
        form.save()
        signed_in: HttpResponse = stage.exit()
        return signed_in
    return render(request, "mfa/enter_code.html", {"form": form, "person": stage.login.user})


@login_not_required
@never_cache
@sensitive_post_parameters()
def set_up_to_sign_in(request: Request) -> HttpResponse:
    stage = LoginStageController.enter(request, SetUpApp.key)
    if stage is None:
        return _nothing_pending(request)
    return _set_up(
        request,
        user=stage.login.user,
        action=actions.turn_on_two_factor,
        finish=lambda: stage.exit().url,
    )


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters()
@visits.confirmed
def set_up(request: Request) -> HttpResponse:
    user = require_user(request.actor)

    def stay_signed_in() -> str:
        update_session_auth_hash(request, user)
        return reverse("security")

    action = actions.replace_app if actions.has_two_factor(user) else actions.turn_on_two_factor
    return _set_up(request, user=user, action=action, finish=stay_signed_in)


@require_POST
@never_cache
@visits.confirmed
def renew_codes(request: Request) -> HttpResponse:
    codes = actions.renew_recovery_codes(actor=request.actor)
    return _show(request, codes=codes, destination=reverse("security"))


@require_POST
@visits.confirmed
def turn_off(request: Request) -> HttpResponse:
    actions.turn_off_two_factor(actor=request.actor)
    update_session_auth_hash(request, require_user(request.actor))
    messages.success(request, "Two-factor sign-in is off.")
    return redirect("security")


def _set_up(
    request: Request, *, user: User, action: Callable[..., list[str]], finish: Callable[[], str]
) -> HttpResponse:
    # The key survives a reload, as on a phone that switches to the app and back.
    slot = f"two_factor_key.{user.pk}.{user.sign_in_round}"
    sealed = request.session.setdefault(slot, Secret.of(generate_totp_secret()).sealed)
    key = Secret(sealed).reveal()
    form = FirstCodeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            codes = action(actor=Actor(user), key=key, code=form.cleaned_data["code"])
            del request.session[slot]
            return _show(request, codes=codes, destination=finish())
    picture = get_adapter().build_totp_svg(get_adapter().build_totp_url(user, key))
    context = {
        "form": form,
        "key": " ".join(wrap(key, 4)),
        "picture": b64encode(picture.encode()).decode(),
        "replaces": action is actions.replace_app,
    }
    return render(request, "mfa/set_up.html", context)


def _show(request: Request, *, codes: list[str], destination: str) -> HttpResponse:
    context = {"codes": ["-".join(wrap(code, 4)) for code in codes], "destination": destination}
    return render(request, "mfa/recovery_codes.html", context)


def _nothing_pending(request: Request) -> HttpResponse:
    return redirect("home" if request.user.is_authenticated else "account_login")
