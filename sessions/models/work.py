"""What sessions are about: tasks and pull requests."""

import uuid
from typing import Any, Self

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Upper
from django.urls import reverse

from workspaces.models import Agent, Project, User

validate_task_key = RegexValidator(
    r"^[A-Za-z0-9#][A-Za-z0-9#._/-]{0,49}\Z", "Must be a key such as WEB-12."
)


class TaskQuerySet(models.QuerySet["Task"]):
    def known_from(self, visible: models.QuerySet[Any]) -> Self:
        """One that was only named is as private as the sessions or runs that named it."""
        named = Exists(visible.filter(task=OuterRef("pk")))
        has_a_pull_request = Exists(PullRequest.objects.filter(task=OuterRef("pk")))
        return self.filter(~Q(title="") | named | has_a_pull_request)


class Task(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    key = models.CharField(max_length=50)  # as WEB-12
    title = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, blank=True, related_name="tasks")
    created_at = models.DateTimeField(auto_now_add=True)
    done_at = models.DateTimeField(null=True, blank=True)
    url = models.URLField(max_length=500, blank=True)  # of its issue on GitHub
    idempotency_digest = models.CharField(max_length=64, blank=True)

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", Upper("key"), name="one_task_per_key")]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.project.workspace.slug, self.project.slug, self.key])

    @property
    def is_done(self) -> bool:
        return self.done_at is not None


class PullRequestState(models.TextChoices):
    UNKNOWN = "unknown"  # it was only named, as by an imported transcript
    DRAFT = "draft"
    READY = "ready"
    MERGED = "merged"
    CLOSED = "closed"


FINISHED = (PullRequestState.MERGED, PullRequestState.CLOSED)


class PullRequest(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="pull_requests")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    url = models.URLField(max_length=500, blank=True)  # on GitHub
    branch = models.CharField(max_length=200, blank=True)
    head = models.CharField(max_length=64, blank=True)  # its branch's commit, when last seen
    base = models.CharField(max_length=200, blank=True)
    task = models.ForeignKey(
        Task, models.SET_NULL, null=True, blank=True, related_name="pull_requests"
    )
    state = models.CharField(
        max_length=10, choices=PullRequestState, default=PullRequestState.UNKNOWN
    )
    needs_you = models.BooleanField(default=False)
    merged_at = models.DateTimeField(null=True, blank=True)  # when its merge was recorded
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            # Every page's top bar counts these.
            models.Index("project", condition=models.Q(state="ready"), name="ready_pull_requests"),
            models.Index("needs_you", condition=models.Q(needs_you=True), name="flagged_pulls"),
        ]
        constraints = [
            models.UniqueConstraint("project", "number", name="one_pull_request_per_number")
        ]

    def __str__(self) -> str:
        return f"#{self.number}"

    def get_absolute_url(self) -> str:
        project = self.project
        return reverse("pull-request", args=[project.workspace.slug, project.slug, self.number])

    @property
    def is_open(self) -> bool:
        return self.state not in FINISHED


class ReviewVerdict(models.TextChoices):
    APPROVE = "approve"
    REQUEST_CHANGES = "request_changes"
    COMMENT = "comment"


class Review(models.Model):
    """A person's or an agent's verdict on a pull request."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    pull_request = models.ForeignKey(PullRequest, models.CASCADE, related_name="reviews")
    verdict = models.CharField(max_length=20, choices=ReviewVerdict)
    text = models.TextField(blank=True)
    # Or whom the agent acts for. None for a GitHub account that is linked to nobody.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    github_id = models.BigIntegerField(null=True)  # of a review that was made there
    github_login = models.CharField(max_length=100, blank=True)
    by_agent = models.BooleanField()
    commit = models.CharField(max_length=64, blank=True)  # the pull request's head at the time
    run_id = models.UUIDField(null=True)
    idempotency_digest = models.CharField(max_length=64, null=True)  # noqa: DJ001  (NULLs never clash)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                "pull_request", "user", "idempotency_digest", name="one_review_per_key"
            ),
            models.UniqueConstraint("pull_request", "github_id", name="one_review_per_github_id"),
        ]

    def __str__(self) -> str:
        return f"{self.verdict} on {self.pull_request}"

    @property
    def author(self) -> str:
        return self.user.username if self.user else f"{self.github_login} (GitHub)"
