from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workspaces import access
from workspaces.actions.tokens import create_token, revoke_token
from workspaces.forms.tokens import TokenForm
from workspaces.web.forms import posted
from workspaces.web.request import Request


@never_cache
def token_list(request: Request) -> HttpResponse:
    user = access.require_user(request.actor)
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        _, secret = create_token(actor=request.actor, user=user, **form.cleaned_data)
        form = TokenForm()
    tokens = user.tokens.filter(run_id=None, revoked_at=None).order_by("-created_at")
    context = {"form": form, "secret": secret, "tokens": tokens}
    return render(request, "workspaces/tokens.html", context)


@require_POST
def revoke(request: Request, token: UUID) -> HttpResponse:
    revoked = access.one(access.require_user(request.actor).tokens.all(), pk=token)
    revoke_token(actor=request.actor, token=revoked)
    messages.success(request, f"Revoked {revoked}.")
    return redirect("tokens")
