"""A workspace's admins say whose a GitHub account is. It holds for all of its projects."""

import re

from django.db import transaction

from agents.github.connecting import get_connection, require_current
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError
from agents.models import GitHubAccount
from workspaces import journal
from workspaces.access import one
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Project


def link_account(*, actor: Actor, project: Project, login: str, user: str) -> GitHubAccount:
    connection = get_connection(actor, project)
    require_current(connection)
    if (person := project.people().filter(username__iexact=user).first()) is None:
        raise Invalid("Nobody of that name has a role on this project.", field="user")
    account = _account_named(Client(connection), login.strip().removeprefix("@"))
    with transaction.atomic():
        lock(project.workspace)
        link, _ = GitHubAccount.objects.get_or_create(
            workspace=project.workspace,
            api_url=connection.api_url,
            github_id=account.id,
            defaults={"login": account.login, "user": person},
        )
        if link.user != person:
            raise Conflict(f"{link} is linked to {link.user}. Unlink it first.", field="login")
        _record(actor, "github.account_linked", link)
    return link


@transaction.atomic
def unlink_account(*, actor: Actor, project: Project, account: int) -> None:
    link = one(get_connection(actor, project).accounts(), pk=account)
    _record(actor, "github.account_unlinked", link)
    link.delete()


def _account_named(github: Client, login: str) -> shapes.Account:
    try:
        is_login = re.fullmatch(shapes.LOGIN, login)
        account = github.get(shapes.Account, f"/users/{login}") if is_login else None
    except GitHubError as error:
        if not error.is_missing:
            raise
        account = None
    if account is None or account.type != "User":
        raise Invalid("No person on GitHub has that login.", field="login")
    return account


def _record(actor: Actor, action: str, link: GitHubAccount) -> None:
    details = {"user": link.user_id, "github_id": link.github_id}
    journal.record(actor, action, link, workspace_id=link.workspace_id, **details)
