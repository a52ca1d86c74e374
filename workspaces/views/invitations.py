from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.forms import BaseForm, Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from workspaces import access
from workspaces.accounts.handshake import Errand, leave, provider_of
from workspaces.accounts.resets import Reset
from workspaces.accounts.visits import sign_in
from workspaces.actions import invitations as actions
from workspaces.forms.accounts import NewAccountForm, NewPasswordForm, UsernameForm
from workspaces.models import Invitation, User
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request, back


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: Request, secret: str) -> HttpResponse:
    """Only a POST spends the link, so that a chat app's preview of it does not."""
    invitation = actions.find_invitation(secret)
    if request.actor.user and not invitation.sets_password_of:
        return _join_signed_in(request, invitation, request.actor.user)
    if "provider" in request.POST or not settings.SIGN_IN.takes_passwords:
        return _join_with_provider(request, invitation)
    return _join_with_password(request, invitation)


def _join_signed_in(request: Request, invitation: Invitation, user: User) -> HttpResponse:
    if request.method != "POST":
        return _page(request, invitation, form=None)
    actions.accept_invitation(invitation=invitation, user=user)
    return redirect(_destination(invitation))


def _join_with_password(request: Request, invitation: Invitation) -> HttpResponse:
    owner, data = invitation.sets_password_of, posted(request)
    form = NewPasswordForm(owner, data) if owner else NewAccountForm(data)
    destination = _destination(invitation)
    if form.is_valid():
        with refusals_on(form):
            if owner:
                reset = Reset.to_password(invitation, form.cleaned_data["new_password1"])
                return sign_in(request, user=owner, destination=destination, reset=reset)
            user = form.save(commit=False)
            actions.accept_invitation(invitation=invitation, user=user)
            return sign_in(request, user=user, destination=destination)
    return _page(request, invitation, form=form)


def _join_with_provider(request: Request, invitation: Invitation) -> HttpResponse:
    """The link is spent only once the provider has answered."""
    form = Form(posted(request)) if invitation.sets_password_of else UsernameForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            provider = provider_of(request.POST.get("provider", ""))
            errand = Errand(
                "join", _destination(invitation), invitation.digest, **form.cleaned_data
            )
            return leave(request, provider=provider, errand=errand)
    return _page(request, invitation, form=form)


def _page(request: Request, invitation: Invitation, *, form: BaseForm | None) -> HttpResponse:
    context = {
        "invitation": invitation,
        "form": form,
        "asks_for_password": isinstance(form, NewAccountForm | NewPasswordForm),
    }
    return render(request, "workspaces/join.html", context)


def _destination(invitation: Invitation) -> str:
    place = invitation.project or invitation.workspace
    return place.get_absolute_url() if place else reverse("home")


@require_POST
def withdraw(request: Request, workspace: str, invitation: UUID) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace)
    withdrawn = access.one(found.invitations.visible_to(request.actor), pk=invitation)
    actions.withdraw_invitation(actor=request.actor, invitation=withdrawn)
    messages.success(request, "The link no longer works.")
    return back(request, default=found.get_absolute_url())
