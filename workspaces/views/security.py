"""A person's own ways to sign in."""

from allauth.account import views as account
from allauth.account.forms import ReauthenticateForm
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from workspaces.access import require_user
from workspaces.accounts import visits
from workspaces.accounts.forms import CodeForm
from workspaces.actions.identities import connected_providers, connection_of
from workspaces.actions.two_factor import has_two_factor, recovery_codes_left
from workspaces.actions.users import require_passwords
from workspaces.web.forms import posted
from workspaces.web.request import Request, if_ours


@require_safe
@never_cache
@visits.confirmed
def overview(request: Request) -> HttpResponse:
    user = require_user(request.actor)
    context = {
        "connections": [(each, connection_of(user, each)) for each in settings.SIGN_IN.providers],
        "has_two_factor": has_two_factor(user),
        "codes_left": recovery_codes_left(user),
    }
    return render(request, "account/security.html", context)


@never_cache
@sensitive_post_parameters()
def confirm(request: Request) -> HttpResponse:
    """Asks for a code where there is a second factor, and otherwise for any first one."""
    user, form, providers = require_user(request.actor), None, []
    destination = if_ours(request.GET.get("next", ""), default=reverse("security"))
    if has_two_factor(user):
        form = CodeForm(posted(request), user=user)
    else:
        providers = connected_providers(user)
        if settings.SIGN_IN.takes_passwords and user.has_usable_password():
            form = ReauthenticateForm(posted(request), user=user)
    if form is not None and form.is_valid():
        visits.note_confirmed(request)
        return redirect(destination)
    context = {"form": form, "providers": providers, "destination": destination}
    return render(request, "account/confirm.html", context)


def change_password(request: Request) -> HttpResponse:
    require_passwords()
    response: HttpResponse = account.password_change(request)
    return response


@visits.confirmed
def set_password(request: Request) -> HttpResponse:
    require_passwords()
    response: HttpResponse = account.password_set(request)
    return response
