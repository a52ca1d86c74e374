"""Reads what is open on GitHub, and later what has changed, in case a delivery was missed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.github.comments import refresh_soon
from agents.github.incoming.issues import key_of, take_issue
from agents.github.incoming.pulls import look_at_pull, take_pull
from agents.github.incoming.pushes import read_repository_soon
from agents.github.incoming.reviews import hear_of_review
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError, TooMany
from agents.models import GitHubConnection
from memory.models import Repository
from sessions.models import PullRequest
from sessions.models.work import FINISHED
from workspaces.locks import lock

OVERLAP = timedelta(minutes=5)  # for GitHub's clock, and for what it shows late


def sync(github: Client) -> None:
    connection, began = github.connection, timezone.now()
    since = connection.synced_at and connection.synced_at - OVERLAP
    home = github.repository()  # which may have a new name, or a new owner
    connection.note(
        repository=home.full_name, web_url=home.html_url, default_branch=home.default_branch
    )
    with _as_far_as_it_goes(connection, despite=410):  # issues are turned off
        _sync_issues(github, since=since)
    with _as_far_as_it_goes(connection):
        _sync_pulls(github, since=since)
    with _as_far_as_it_goes(connection, despite=409):  # the repository is empty
        _sync_default_branch(github)
    _check_comments(connection)
    connection.note(synced_at=began)


@contextmanager
def _as_far_as_it_goes(
    connection: GitHubConnection, *, despite: int | None = None
) -> Iterator[None]:
    """Passes over what another try would not change."""
    try:
        yield
    except TooMany as error:
        connection.note_error(error.message)
    except GitHubError as error:
        if error.answered != despite:
            raise


def _sync_issues(github: Client, *, since: datetime | None) -> None:
    connection = github.connection
    query = {"state": "all", "since": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {"state": "open"}
    known = set(connection.project.tasks.values_list("key", flat=True))
    for told in github.each(shapes.Issue, "issues", sort="updated", direction="desc", **query):
        is_ours = key_of(told.number) in known or not _is_history(connection, told)
        if is_ours and not told.pull_request:
            take_issue(connection, told)


def _sync_pulls(github: Client, *, since: datetime | None) -> None:
    connection, pulls = github.connection, github.connection.project.pull_requests
    heads = dict(pulls.values_list("number", "head"))
    unseen = set(pulls.exclude(state__in=FINISHED).exclude(url="").values_list("number", "url"))
    state = "all" if since else "open"
    listed = github.each(shapes.Pull, "pulls", state=state, sort="updated", direction="desc")
    for told in takewhile(lambda told: not since or told.updated_at >= since, listed):
        unseen.discard((told.number, told.html_url))
        if told.number in heads or not _is_history(connection, told):
            pull = take_pull(github, told, head_before=heads.get(told.number, ""))
            if told.updated_at >= connection.created_at.replace(microsecond=0):
                _sync_reviews(github, pull)
    for number, url in () if since else unseen:  # these ended while nothing was connected
        if url.startswith(f"{connection.web_url}/"):
            with _as_far_as_it_goes(connection, despite=404):
                look_at_pull(github, number)


def _sync_reviews(github: Client, pull: PullRequest) -> None:
    """An old request for changes must not send an agent back on the day of connecting."""
    connected_at = github.connection.created_at.replace(microsecond=0)
    for told in github.each(shapes.Review, f"pulls/{pull.number}/reviews"):
        if told.submitted_at and told.submitted_at >= connected_at:
            hear_of_review(github, pull, told)


def _sync_default_branch(github: Client) -> None:
    connection = github.connection
    latest = next(github.each(shapes.Commit, "commits", per_page=1), None)
    read = Repository.objects.filter(project=connection.project)
    # One that cannot be fetched is left to `sync_repositories`.
    if latest and not read.filter(Q(commit=latest.sha) | ~Q(error="")).exists():
        read_repository_soon(connection)


def _is_history(connection: GitHubConnection, told: shapes.Item) -> bool:
    return told.closed_at is not None and told.closed_at < connection.created_at - OVERLAP


@transaction.atomic
def _check_comments(connection: GitHubConnection) -> None:
    """A session may have been hidden or deleted. Only a panel that differs is written."""
    lock(connection.project)
    shown = connection.pulls.exclude(comment_id=None).exclude(pull_request__state__in=FINISHED)
    for mirror in shown.select_related("pull_request"):
        refresh_soon(mirror.pull_request)
