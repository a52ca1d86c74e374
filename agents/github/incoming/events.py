"""The webhook's events: what is kept of each until it is handled, and what handles it."""

from datetime import timedelta

from django.utils import timezone
from pydantic import BaseModel

from agents.github.commenting import markers
from agents.github.comments import write_again
from agents.github.incoming.commands import COMMAND, hear_of_command
from agents.github.incoming.issues import hear_of_issue
from agents.github.incoming.pulls import hear_of_pull
from agents.github.incoming.pushes import hear_of_push, read_repository_soon
from agents.github.incoming.reviews import hear_of_edit, hear_of_review
from agents.github.rest import shapes
from agents.github.rest.client import Client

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
            return self.comment.body.startswith(markers.OPENING)
        is_recent = self.comment.created_at > timezone.now() - REMEMBERED_FOR
        return self.action == "created" and is_recent and bool(COMMAND.match(self.comment.body))

    def handle(self, github: Client) -> None:
        if self.action == "created":
            hear_of_command(github, self.issue, self.comment)
        else:
            write_again(github.connection, deleted=self.comment.id)


class PushEvent(Event):
    ref: shapes.Branch
    after: shapes.Sha
    deleted: bool = False

    @property
    def is_wanted(self) -> bool:
        return self.ref.startswith("refs/heads/") and not self.deleted

    def handle(self, github: Client) -> None:
        branch = self.ref.removeprefix("refs/heads/")
        if branch == self.repository.default_branch:
            read_repository_soon(github.connection)
        hear_of_push(github, branch=branch, commit=self.after)


EVENTS: dict[str, type[Event]] = {
    "issue_comment": CommentEvent,
    "issues": IssueEvent,
    "pull_request": PullEvent,
    "pull_request_review": ReviewEvent,
    "push": PushEvent,
}
