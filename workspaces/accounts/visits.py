"""A browser's sign-in: how it starts, and how lately its person proved who they are.

allauth's reauthentication knows no provider, so it would shut out those without a password.
"""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.login import perform_login
from allauth.account.models import Login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from workspaces.accounts.resets import Reset
from workspaces.accounts.stages import SpendLink
from workspaces.models import User

CONFIRMED_FOR = 10 * 60  # seconds

View = Callable[..., HttpResponse]


def sign_in(
    request: HttpRequest, *, user: User, destination: str, reset: Reset | None = None
) -> HttpResponse:
    """Through the stages, which only a visitor can pass."""
    if request.user.is_authenticated:
        get_adapter().logout(request)
    login = Login(user=user, redirect_url=destination)
    if reset:
        SpendLink.add_to(login, reset)
    response: HttpResponse = perform_login(request, login)
    return response


def note_confirmed(request: HttpRequest) -> None:
    request.session["confirmed_at"] = time.time()


def confirmed(view: View) -> View:
    """For what changes how someone signs in, which a browser left open must not be enough for."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if time.time() - request.session.get("confirmed_at", 0) < CONFIRMED_FOR:
            return view(request, *args, **kwargs)
        afterwards = reverse("security") if request.method == "POST" else request.path
        return redirect(f"{reverse('confirm')}?{urlencode({'next': afterwards})}")

    return checked
