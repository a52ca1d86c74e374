"""Opens, merges and closes pull requests on GitHub. Each is safe to repeat."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from agents.github.mirrors import make_way, mirror_of
from agents.github.rest import shapes
from agents.github.rest.client import Client, token_in
from agents.github.rest.errors import WHERE, GitHubError
from agents.github.waking import wake
from agents.models import GitHubConnection, GitHubIssue, GitHubPull
from sessions.models import PullRequest, Task
from workspaces.locks import lock
from workspaces.models import Project

__all__ = [
    "GitHubError",
    "Opened",
    "close_soon",
    "closing_line",
    "merge_pull_request",
    "open_pull_request",
    "token_of",
]

LONGEST_TITLE = 256
LONGEST_BODY = 65_536


class Opened(NamedTuple):
    number: int
    url: str


def token_of(project: Project) -> str:
    """Blank without a connection, and once the remote is not the one that it was given for."""
    connection = _connection_of(project)
    return token_in(connection) if connection else ""


def closing_line(task: Task | None) -> str:
    """The words by which the merge closes the task's issue, if it has one."""
    is_an_issue = task is not None and GitHubIssue.objects.filter(task=task).exists()
    return f"Closes {task}" if is_an_issue else ""


def open_pull_request(project: Project, *, branch: str, base: str, title: str, body: str) -> Opened:
    with _client_of(project) as github:
        pull = _open_for(github, branch)
        if pull is None:
            texts = {"title": title[:LONGEST_TITLE] or branch, "body": body[:LONGEST_BODY]}
            try:
                pull = github.send(shapes.Pull, "POST", "pulls", head=branch, base=base, **texts)
            except GitHubError:  # someone else was faster, or only the answer was lost
                if (pull := _open_for(github, branch)) is None:
                    raise
    with transaction.atomic():
        lock(project)
        make_way(github.connection, pull)
    return Opened(pull.number, pull.html_url)


def merge_pull_request(
    project: Project, *, number: int, commit: str, base: str, check: Callable[[], None]
) -> None:
    """Merges `commit`, and nothing that was pushed after it. `check` can still call it off."""
    with _client_of(project) as github:
        pull = github.get(shapes.Pull, f"pulls/{number}")
        if pull.merged_at:
            return
        if pull.is_closed:
            raise GitHubError(f"#{number} is closed on GitHub. Reopen it there.")
        if pull.draft:
            raise GitHubError(f"#{number} is a draft on GitHub. Mark it as ready there.")
        if pull.base.ref != base:
            raise GitHubError(f"#{number} has another base on GitHub. Look, and approve it again.")
        try:
            _merge(github, number=number, commit=commit, check=check)
        except GitHubError as error:
            if not github.get(shapes.Pull, f"pulls/{number}").merged_at:
                raise _explained(error, number=number) from None


def close_soon(pull: PullRequest) -> None:
    """Part of closing it in Watchkeep."""
    if mirror := mirror_of(pull):
        GitHubPull.objects.filter(pk=mirror.pk).update(close_due_at=timezone.now())
        wake(mirror.connection_id)


def close(github: Client, *, number: int) -> shapes.Pull:
    pull = github.get(shapes.Pull, f"pulls/{number}")
    if pull.is_closed:
        return pull
    return github.send(shapes.Pull, "PATCH", f"pulls/{number}", state="closed")


def _connection_of(project: Project) -> GitHubConnection | None:
    """The caller's remote counts too: it may be older than the stored one, and is pushed to."""
    return GitHubConnection.objects.current().filter(project=project, remote=project.remote).first()


@contextmanager
def _client_of(project: Project) -> Iterator[Client]:
    if (connection := _connection_of(project)) is None:
        raise GitHubError(f"This project is not connected to GitHub. Connect it {WHERE}.")
    try:
        yield Client(connection)
    except GitHubError as error:
        connection.note_error(error.message)
        raise


def _open_for(github: Client, branch: str) -> shapes.Pull | None:
    owner = github.connection.repository.partition("/")[0]
    for pull in github.each(shapes.Pull, "pulls", state="open", head=f"{owner}:{branch}"):
        if pull.head.ref == branch and pull.head.repo == pull.base.repo:
            return pull
    return None


def _merge(github: Client, *, number: int, commit: str, check: Callable[[], None]) -> None:
    """A branch's rules may forbid a method that the repository allows. Then the next is tried."""
    repository = github.repository()
    allowed = {
        "merge": repository.allow_merge_commit,
        "squash": repository.allow_squash_merge,
        "rebase": repository.allow_rebase_merge,
    }
    methods = [method for method in allowed if allowed[method]] or ["merge"]
    for method in methods:
        check()
        try:
            github.call("PUT", f"pulls/{number}/merge", {"sha": commit, "merge_method": method})
            return
        except GitHubError as error:
            is_the_method = any(w in error.said.lower() for w in ("not allowed", "merge commits"))
            if error.answered != 405 or not is_the_method or method == methods[-1]:
                raise


def _explained(error: GitHubError, *, number: int) -> GitHubError:
    if error.answered == 409:
        message = f"The branch of #{number} has changed on GitHub. Look, and approve it again."
    elif error.answered == 405:
        message = (
            f"GitHub will not merge #{number}: {error.said or 'it gave no reason'}. "
            "Meet the base branch's rules there, or update the branch, and approve it again."
        )
    else:
        return error
    return GitHubError(message, answered=error.answered, said=error.said)
