"""Who a GitHub account is here, and whether it may write."""

from urllib.parse import quote

from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError
from agents.models import GitHubConnection
from workspaces.actor import Actor


def can_write(github: Client, account: shapes.Account) -> bool:
    """On GitHub, and now. An event's `author_association` says MEMBER of readers too."""
    if account.type != "User":
        return False
    try:
        told = github.get(shapes.Permission, f"collaborators/{quote(account.login)}/permission")
    except GitHubError as error:
        if error.is_missing:
            return False
        raise
    is_the_same = told.user is not None and told.user.id == account.id  # a login changes hands
    return is_the_same and told.permission in ("admin", "write")


def person_behind(connection: GitHubConnection, account: shapes.Account) -> Actor | None:
    """The person that an admin linked to it, if they may write to the project."""
    link = connection.accounts().filter(github_id=account.id, user__is_active=True).first()
    actor = Actor(link.user) if link else None
    return actor if actor and actor.can_write(connection.project) else None
