"""A push moves a pull request's head, or has the repository read again."""

from contextlib import suppress

from agents.github.incoming.pulls import look_at_pull
from agents.github.rest.client import Client
from agents.models import GitHubConnection
from memory.repository.queueing import queue_read
from sessions.models.work import FINISHED
from workspaces.actor import SYSTEM
from workspaces.errors import Conflict


def hear_of_push(github: Client, *, branch: str, commit: str) -> None:
    """A push carries no time that could order it, so a pull request's head is asked for."""
    mirrors = github.connection.pulls.filter(pull_request__branch=branch)
    mirrors = mirrors.exclude(pull_request__state__in=FINISHED).exclude(pull_request__head=commit)
    for number in mirrors.values_list("pull_request__number", flat=True):
        look_at_pull(github, number)


def read_repository_soon(connection: GitHubConnection) -> None:
    with suppress(Conflict):  # memory is off
        queue_read(actor=SYSTEM, project=connection.project)
