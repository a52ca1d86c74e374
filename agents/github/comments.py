"""Asks for a pull request's comment on GitHub to be brought up to date."""

from django.db import transaction
from django.utils import timezone

from agents.github.mirrors import mirror_of
from agents.github.waking import wake
from agents.models import GitHubConnection, GitHubPull
from sessions.models import PullRequest
from workspaces.locks import lock


def refresh_soon(pull: PullRequest | None) -> None:
    """Part of an action that has locked the project. Many calls come to one write."""
    mirror = mirror_of(pull)
    if mirror and mirror.comment_due_at is None:
        GitHubPull.objects.filter(pk=mirror.pk).update(comment_due_at=timezone.now())
        wake(mirror.connection_id)


@transaction.atomic
def write_again(connection: GitHubConnection, *, deleted: int) -> None:
    lock(connection.project)
    for mirror in connection.pulls.filter(comment_id=deleted):
        connection.pulls.filter(pk=mirror.pk).update(comment_id=None, comment_digest="")
        refresh_soon(mirror.pull_request)
