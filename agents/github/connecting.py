"""A workspace's admins connect a project to GitHub."""

import re
import secrets

from django.db import transaction
from django.utils import timezone

from agents.github.incoming.events import REMEMBERED_FOR
from agents.github.places import place_of
from agents.github.rest import shapes
from agents.github.rest.client import Client, read
from agents.github.rest.errors import GitHubError
from agents.github.waking import wake
from agents.models import GitHubConnection
from workspaces import journal
from workspaces.access import get_project, require_workspace_admin
from workspaces.actor import Actor
from workspaces.encryption import Secret
from workspaces.errors import Conflict, Invalid, NotFound
from workspaces.locks import lock
from workspaces.models import Project


def administered(actor: Actor, *, workspace: str, project: str) -> Project:
    found = get_project(actor, workspace, project)
    require_workspace_admin(actor, found.workspace)
    return found


def find_connection(actor: Actor, project: Project) -> GitHubConnection | None:
    require_workspace_admin(actor, project.workspace)
    return GitHubConnection.objects.select_related("project").filter(project=project).first()


def get_connection(actor: Actor, project: Project) -> GitHubConnection:
    if connection := find_connection(actor, project):
        return connection
    raise NotFound("This project is not connected to GitHub.", code="not_connected")


def require_current(connection: GitHubConnection) -> None:
    if not connection.is_current:
        raise Conflict("The project's remote has changed. Connect it to GitHub again.")


def connect(
    *, actor: Actor, project: Project, token: str, api_url: str = "", repository: str = ""
) -> tuple[GitHubConnection, str | None]:
    """Or replace the token. Also returns the webhook's secret when it is new. Show it once."""
    require_workspace_admin(actor, project.workspace)
    place = place_of(project, api_url=api_url, repository=repository)
    if not re.fullmatch(r"[!-~]{1,1000}", token := token.strip()):
        raise Invalid("A token is one word of letters, digits and punctuation.", field="token")
    connection = GitHubConnection(
        project=project, token=Secret.of(token), remote=project.remote, **place._asdict()
    )
    try:
        _examine(Client(connection))
    except GitHubError as error:
        problem = "GitHub does not accept this token." if error.answered == 401 else error.message
        raise Invalid(problem, code=error.code, field="token") from None

    with transaction.atomic():
        lock(project)
        connection, secret = _in_place_of(find_connection(actor, project), connection), None
        if not (connection.webhook_secret and connection.webhook_secret.is_readable):
            secret = secrets.token_hex(32)
            connection.webhook_secret = Secret.of(secret)
        connection.save()
        connection.deliveries.exclude(due_at=None).update(due_at=timezone.now())
        connection.pulls.exclude(close_due_at=None).update(close_due_at=timezone.now())
        connection.pulls.exclude(comment_due_at=None).update(comment_due_at=timezone.now())
        journal.record(actor, "github.connected", project, workspace_id=project.workspace_id)
        _sync_soon(connection)
    return connection, secret


@transaction.atomic
def renew_secret(*, actor: Actor, project: Project) -> str:
    lock(project)
    secret = secrets.token_hex(32)
    get_connection(actor, project).note(webhook_secret=Secret.of(secret))
    journal.record(actor, "github.secret_renewed", project, workspace_id=project.workspace_id)
    return secret


@transaction.atomic
def disconnect(*, actor: Actor, project: Project) -> None:
    """Tasks, pull requests and reviews stay, as does all that is on GitHub."""
    lock(project)
    get_connection(actor, project).delete()
    journal.record(actor, "github.disconnected", project, workspace_id=project.workspace_id)


@transaction.atomic
def queue_sync(*, actor: Actor, project: Project) -> None:
    connection = get_connection(actor, project)
    handled = connection.deliveries.filter(due_at=None)
    handled.filter(received_at__lt=timezone.now() - REMEMBERED_FOR).delete()
    _sync_soon(connection)


def _sync_soon(connection: GitHubConnection) -> None:
    connection.note(sync_due_at=timezone.now())
    wake(connection.pk)


def _examine(github: Client) -> None:
    """GitHub does not tell what a fine-grained token may write until it tries."""
    connection, reply = github.connection, github.call("GET", "/user")
    account, home = read(shapes.Account, reply), github.get(shapes.Repository, "")
    connection.account_id, connection.account_login = account.id, account.login
    connection.repository_id, connection.repository = home.id, home.full_name
    connection.web_url, connection.default_branch = home.html_url, home.default_branch
    if home.archived:
        raise GitHubError(f"{connection} is archived, so nothing can be written to it.")
    if not home.has_pull_requests:
        raise GitHubError(f"{connection} has pull requests turned off. Turn them on there.")
    if not home.permissions.push:
        raise GitHubError(f"{account.login} has no write access to {connection}.")
    if (scopes := reply.headers.get("x-oauth-scopes")) is not None:  # a classic token
        enough = {"repo"} if home.private else {"repo", "public_repo"}
        if not enough & {scope.strip() for scope in scopes.split(",")}:
            raise GitHubError("This classic token needs the scope repo.")
    for path in ("pulls", "issues", "commits"):
        try:
            github.call("GET", path, per_page=1)
        except GitHubError as error:
            if error.answered not in (409, 410):  # it is empty, or has no issues
                raise


def _in_place_of(old: GitHubConnection | None, new: GitHubConnection) -> GitHubConnection:
    """For the same repository, the webhook goes on working."""
    if old is None:
        return new
    if (old.api_url, old.repository_id) != (new.api_url, new.repository_id):
        old.delete()
        return new
    if old.account_id != new.account_id:  # whose comments are not ours to edit
        old.pulls.update(comment_id=None, comment_digest="")
    for name in (
        *("token", "remote", "repository", "web_url", "default_branch", "account_id"),
        *("account_login", "paused_until", "last_error", "last_error_at"),
    ):
        setattr(old, name, getattr(new, name))
    return old
