"""The webhook's events: what is kept of each until it is handled, and what handles it."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

from agents.github import shapes
from agents.github.client import Client
from agents.github.commands import COMMAND, hear_of_command
from agents.github.comments import refresh_soon
from agents.github.issues import hear_of_issue
from agents.github.reviews import hear_of_edit, hear_of_review
from agents.github.states import hear_of_pull, look_at_pull
from agents.models import GitHubConnection
from memory.repository.queueing import queue_read
from sessions.models.work import FINISHED
from workspaces.actor import SYSTEM
from workspaces.errors import Conflict
from workspaces.locks import lock

REMEMBERED_FOR = timedelta(days=8)  # longer than GitHub offers to deliver again


class Home(shapes.Thing):
    default_branch: shapes.Branch = ""


class Event(BaseModel):
    action: shapes.Line = ""
    repository: Home

    @property
    def is_wanted(self) -> bool:
        return True

    def handle(self, github: Client) -> None:
        raise NotImplementedError


class IssueEvent(Event):
    issue: shapes.Issue

    @property
    def is_wanted(self) -> bool:
        return not self.issue.pull_request

    def handle(self, github: Client) -> None:
        hear_of_issue(github, self.issue, is_gone=self.action in ("deleted", "transferred"))


class PullEvent(Event):
    pull_request: shapes.Pull

    def handle(self, github: Client) -> None:
        hear_of_pull(github, self.pull_request)


class ReviewEvent(Event):
    pull_request: shapes.Pull
    review: shapes.Review

    def handle(self, github: Client) -> None:
        pull = hear_of_pull(github, self.pull_request)
        (hear_of_edit if self.action == "edited" else hear_of_review)(github, pull, self.review)


class CommentEvent(Event):
    issue: shapes.Issue
    comment: shapes.Comment

    @property
    def is_wanted(self) -> bool:
        """An edit is no command: anyone with write access can edit another's comment."""
        if self.action == "deleted":
            return self.comment.body.startswith("<!-- watchkeep ")
        is_recent = self.comment.created_at > timezone.now() - REMEMBERED_FOR
        return self.action == "created" and is_recent and bool(COMMAND.match(self.comment.body))

    def handle(self, github: Client) -> None:
        if self.action == "created":
            hear_of_command(github, self.issue, self.comment)
        else:
            _comment_again(github.connection, deleted=self.comment.id)


class PushEvent(Event):
    ref: shapes.Branch
    after: shapes.Sha
    deleted: bool = False

    @property
    def is_wanted(self) -> bool:
        return self.ref.startswith("refs/heads/") and not self.deleted

    def handle(self, github: Client) -> None:
        """A push carries no time that could order it, so a pull request's head is asked for."""
        connection, branch = github.connection, self.ref.removeprefix("refs/heads/")
        if branch == self.repository.default_branch:
            read_repository_soon(connection)
        mirrors = connection.pulls.filter(pull_request__branch=branch)
        mirrors = mirrors.exclude(pull_request__state__in=FINISHED)
        mirrors = mirrors.exclude(pull_request__head=self.after)
        for number in mirrors.values_list("pull_request__number", flat=True):
            look_at_pull(github, number)


EVENTS: dict[str, type[Event]] = {
    "issue_comment": CommentEvent,
    "issues": IssueEvent,
    "pull_request": PullEvent,
    "pull_request_review": ReviewEvent,
    "push": PushEvent,
}


def read_repository_soon(connection: GitHubConnection) -> None:
    with suppress(Conflict):  # memory is off
        queue_read(actor=SYSTEM, project=connection.project)


@transaction.atomic
def _comment_again(connection: GitHubConnection, *, deleted: int) -> None:
    lock(connection.project)
    for mirror in connection.pulls.filter(comment_id=deleted):
        connection.pulls.filter(pk=mirror.pk).update(comment_id=None, comment_digest="")
        refresh_soon(mirror.pull_request)
