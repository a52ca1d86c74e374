import uuid
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from workspaces.models.agents import Agent
from workspaces.models.projects import Project
from workspaces.models.users import User


class TokenKind(models.TextChoices):
    PERSONAL = "personal"
    AGENT = "agent"
    RUN = "run"


class TokenQuerySet(models.QuerySet["Token"]):
    def usable(self, *, at: datetime | None = None) -> Self:
        unexpired = Q(expires_at=None) | Q(expires_at__gt=at or timezone.now())
        return self.filter(unexpired, revoked_at=None, user__is_active=True)


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=10, choices=TokenKind)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # of the secret, to tell tokens apart
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)
    ended_in = models.JSONField(default=list, blank=True)  # workspaces that removed its person

    # Run tokens only. Runs and sessions belong to higher apps, so their ids are plain values.
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True)
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, blank=True)
    run_id = models.UUIDField(null=True, blank=True, db_index=True)
    session_id = models.UUIDField(null=True, blank=True)
    run_ended = models.BooleanField(default=False)
    in_sandbox = models.BooleanField(default=False)  # a managed run's agent holds it

    objects = TokenQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="run", project__isnull=False, run_id__isnull=False)
                | (~Q(kind="run") & Q(project=None, run_id=None)),
                name="only_run_tokens_name_a_run",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
