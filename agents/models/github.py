"""A project's tie to its repository on GitHub."""

import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from sessions.models import PullRequest, Task
from workspaces.encryption import EncryptedField
from workspaces.models import Project, User, Workspace


class ConnectionQuerySet(models.QuerySet["GitHubConnection"]):
    def current(self) -> Self:
        """A token was given for one remote, and does not follow the project to another."""
        return self.filter(remote=F("project__remote")).select_related("project__workspace")

    def sharing_limits_with(self, connection: "GitHubConnection") -> Self:
        """GitHub counts requests by account, whichever token they come with."""
        return self.filter(api_url=connection.api_url, account_id=connection.account_id)


class GitHubConnection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # in the webhook's address
    project = models.OneToOneField(Project, models.CASCADE, related_name="github")
    token = EncryptedField()
    webhook_secret = EncryptedField()
    created_at = models.DateTimeField(default=timezone.now)

    remote = models.CharField(max_length=500)  # the project's, when the token was saved
    api_url = models.CharField(max_length=500)
    repository = models.CharField(max_length=200)  # owner/name
    repository_id = models.BigIntegerField(null=True)  # outlasts a new name
    web_url = models.CharField(max_length=500)
    default_branch = models.CharField(max_length=200)
    account_id = models.BigIntegerField(null=True)  # whose token it is
    account_login = models.CharField(max_length=100)

    last_delivery_at = models.DateTimeField(null=True)
    last_event = models.CharField(max_length=50, blank=True)
    last_error_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    synced_at = models.DateTimeField(null=True)
    sync_due_at = models.DateTimeField(null=True)

    paused_until = models.DateTimeField(null=True)  # by a rate limit
    times_limited = models.PositiveSmallIntegerField(default=0)  # in a row
    wrote_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)  # while a job works for it
    wake_at = models.DateTimeField(null=True)  # when a scheduled job comes

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.repository

    @property
    def is_current(self) -> bool:
        return self.remote == self.project.remote

    @property
    def webhook_url(self) -> str:
        return settings.PUBLIC_URL + reverse("api-github-webhook", args=[self.pk])

    def accounts(self) -> "models.QuerySet[GitHubAccount]":
        links = GitHubAccount.objects.filter(workspace=self.project.workspace_id)
        return links.filter(api_url=self.api_url).select_related("user")

    def note(self, **values: object) -> None:
        """Saves only these, and nothing if the project has been disconnected meanwhile."""
        vars(self).update(values)
        GitHubConnection.objects.filter(pk=self.pk).update(**values)

    def note_error(self, message: str) -> None:
        self.note(last_error=message, last_error_at=timezone.now())


class GitHubAccount(models.Model):
    """An admin's word that an account is a person. It goes by id, as a login can change hands."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    api_url = models.CharField(max_length=500)
    github_id = models.BigIntegerField()
    login = models.CharField(max_length=100)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["login", "id"]
        constraints = [
            models.UniqueConstraint(
                "workspace", "api_url", "github_id", name="one_person_per_github_account"
            )
        ]

    def __str__(self) -> str:
        return self.login


class GitHubDelivery(models.Model):
    """An event that was acknowledged. Once it is handled, only its digest stays."""

    connection = models.ForeignKey(GitHubConnection, models.CASCADE, related_name="deliveries")
    digest = models.CharField(max_length=64)
    event = models.CharField(max_length=50)
    payload = models.JSONField(null=True)  # the fields that are read, masked
    attempts = models.PositiveSmallIntegerField(default=0)
    received_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        verbose_name_plural = "GitHub deliveries"
        constraints = [models.UniqueConstraint("connection", "digest", name="one_event_per_digest")]

    def __str__(self) -> str:
        return self.event


class GitHubIssue(models.Model):
    """What GitHub last said of a task's issue."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="+")
    connection = models.ForeignKey(GitHubConnection, models.CASCADE, related_name="issues")
    updated_at = models.DateTimeField(null=True)
    is_closed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"issue of {self.task}"


class GitHubPull(models.Model):
    """What GitHub last said of a pull request, and what Watchkeep has yet to write there."""

    pull_request = models.OneToOneField(PullRequest, models.CASCADE, related_name="+")
    connection = models.ForeignKey(GitHubConnection, models.CASCADE, related_name="pulls")
    updated_at = models.DateTimeField(null=True)
    state = models.CharField(max_length=10, blank=True)
    head = models.CharField(max_length=64, blank=True)

    close_due_at = models.DateTimeField(null=True)
    comment_due_at = models.DateTimeField(null=True)
    comment_id = models.BigIntegerField(null=True)
    comment_digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.pull_request} on GitHub"
