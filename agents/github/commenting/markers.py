"""A hidden first line, by which Watchkeep finds its own comments again."""

from django.conf import settings

from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.models import GitHubConnection
from workspaces.credentials import digest

OPENING = "<!-- watchkeep "


def marker(connection: GitHubConnection, purpose: str) -> str:
    """Opens a comment. It tells apart projects and servers that share a repository and a token."""
    home = digest(f"{settings.PUBLIC_URL} {connection.project_id}")[:12]
    return f"{OPENING}{home} {purpose} -->"


def find_marked(github: Client, *, number: int, mark: str) -> shapes.Comment | None:
    """Anyone can copy a marker, so only the token's own account counts."""
    for comment in github.each(shapes.Comment, f"issues/{number}/comments"):
        is_ours = comment.user and comment.user.id == github.connection.account_id
        if is_ours and comment.body.startswith(mark):
            return comment
    return None
