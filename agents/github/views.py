"""The GitHub page of a project's settings."""

from contextlib import suppress
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from agents.github import connecting, linking
from agents.github.places import Place, place_of
from agents.models import GitHubConnection
from workspaces.errors import Refusal
from workspaces.models import Project
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


class TokenForm(forms.Form):
    token = forms.CharField(
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="A fine-grained token for this repository, with read and write access to "
        "Contents, Issues and Pull requests, or a classic one with the scope repo. It is stored "
        "encrypted, and is never shown again or given to an agent.",
    )
    api_url = forms.CharField(
        label="API address", required=False, help_text="Blank: taken from the remote."
    )
    repository = forms.CharField(
        required=False, help_text="As acme/web. Blank: taken from the remote."
    )

    def __init__(self, data: Any = None, *, connection: GitHubConnection | None) -> None:
        super().__init__(data)
        if not settings.ALLOW_LOCAL_REMOTES:
            del self.fields["api_url"], self.fields["repository"]
        elif connection and connection.is_current:
            self.initial = {"api_url": connection.api_url, "repository": connection.repository}


class LinkForm(forms.Form):
    login = forms.CharField(label="GitHub login", max_length=100)

    def __init__(self, data: Any = None, *, project: Project) -> None:
        super().__init__(data)
        names = project.people().values_list("username", flat=True)
        choices = [("", "Choose…"), *((name, name) for name in names)]
        self.fields["user"] = forms.ChoiceField(label="Person", choices=choices)


@never_cache
@sensitive_post_parameters("token")
def connection_page(request: Request, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    form = TokenForm(posted(request), connection=connecting.find_connection(request.actor, project))
    if form.is_valid():
        with refusals_on(form):
            _, secret = connecting.connect(
                actor=request.actor, project=project, **form.cleaned_data
            )
            if secret:
                return _page(request, project, secret=secret)
            return _back(request, project, "Saved the token.")
    return _page(request, project, form=form)


@never_cache
@require_POST
def renew_secret(request: Request, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    secret = connecting.renew_secret(actor=request.actor, project=project)
    return _page(request, project, secret=secret)


@require_POST
def sync(request: Request, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    connecting.queue_sync(actor=request.actor, project=project)
    return _back(request, project, "Catching up with GitHub.")


@require_POST
def disconnect(request: Request, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    connecting.disconnect(actor=request.actor, project=project)
    return _back(request, project, "Disconnected. Delete the webhook and the token on GitHub too.")


@require_POST
def link(request: Request, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    form = LinkForm(posted(request), project=project)
    if form.is_valid():
        with refusals_on(form):
            made = linking.link_account(actor=request.actor, project=project, **form.cleaned_data)
            return _back(request, project, f"{made} on GitHub now acts as {made.user}.")
    return _page(request, project, link_form=form)


@require_POST
def unlink(request: Request, account: int, **names: str) -> HttpResponse:
    project = connecting.administered(request.actor, **names)
    linking.unlink_account(actor=request.actor, project=project, account=account)
    return _back(request, project, "Unlinked the account.")


def _page(request: Request, project: Project, **shown: Any) -> HttpResponse:
    connection = connecting.find_connection(request.actor, project)
    context = {
        "project": project,
        "connection": connection,
        "place": _usual_place(project),
        "form": TokenForm(connection=connection),
        "link_form": LinkForm(project=project),
    }
    return render(request, "github/connection.html", context | shown)


def _usual_place(project: Project) -> Place | None:
    with suppress(Refusal):  # the form says why, once it is sent
        return place_of(project)
    return None


def _back(request: Request, project: Project, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("project-github", project.workspace.slug, project.slug)


GITHUB = "p/<str:workspace>/<str:project>/github"

urlpatterns = [
    path(f"{GITHUB}/", connection_page, name="project-github"),
    path(f"{GITHUB}/secret/", renew_secret, name="renew-github-secret"),
    path(f"{GITHUB}/sync/", sync, name="sync-github"),
    path(f"{GITHUB}/disconnect/", disconnect, name="disconnect-github"),
    path(f"{GITHUB}/accounts/", link, name="link-github-account"),
    path(f"{GITHUB}/accounts/<int:account>/unlink/", unlink, name="unlink-github-account"),
]
