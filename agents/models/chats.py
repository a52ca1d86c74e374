"""What only a conversation has."""

import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.models.runs import Run
from memory.models import BriefingItem, Recall, Status
from sessions.models import Session
from workspaces.encryption import EncryptedField
from workspaces.models import User


class PermissionQuerySet(models.QuerySet["Permission"]):
    def open(self) -> Self:
        return self.filter(settled_at=None, run__ended_at=None, run__stop_requested_at=None)


class Permission(models.Model):
    """An agent asks before it uses a tool. It is as visible as its session."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(Run, models.CASCADE, related_name="permissions")
    title = models.TextField()
    entry_key = models.CharField(max_length=200, blank=True)  # of the call, which has the details
    options = models.JSONField()  # [{name, kind}], as the agent offers them
    created_at = models.DateTimeField(auto_now_add=True)

    settled_at = models.DateTimeField(null=True)
    chosen = models.PositiveSmallIntegerField(null=True)  # an option's index; None: nobody answered
    answered_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    objects = PermissionQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_granted(self) -> bool:
        return self.chosen is not None and self.options[self.chosen]["kind"].startswith("allow")


class SavedSessionQuerySet(models.QuerySet["SavedSession"]):
    def expired(self) -> Self:
        days = timedelta(days=settings.LIMITS.saved_session_days)
        return self.filter(saved_at__lt=timezone.now() - days)

    def misinformed(self) -> Self:
        """Those that were told something which has since been taken back or forgotten."""
        runs = Run.objects.filter(
            session=OuterRef(OuterRef("pk")), started_at__gte=OuterRef(OuterRef("began_at"))
        )
        taken_back = (Status.CANDIDATE, Status.RESTRICTED, Status.STALE, Status.DISMISSED)
        given = BriefingItem.objects.filter(
            Q(version=None, note=None, context=None) | Q(version__memory__status__in=taken_back),
            briefing__in=runs.values("briefing"),
        )
        recalled = Recall.objects.filter(
            Q(memory=None) | Q(memory__status__in=taken_back),
            session=OuterRef("pk"),
            run_id__in=runs.values("pk"),
        )
        return self.filter(Exists(given) | Exists(recalled))


class SavedSession(models.Model):
    """An agent's own record of a conversation, and its changes to the files, after a turn."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")  # whose agent and person it has
    for_member = models.BooleanField()
    began_at = models.DateTimeField()  # when the first of the runs that it spans did
    agent_session = models.TextField(blank=True)  # the agent's id for it, if it can load one
    dollars = models.FloatField(default=0)  # the agent's running total
    seq = models.PositiveIntegerField()  # of the last entry that it knows
    saved_at = models.DateTimeField(auto_now=True)
    files = EncryptedField()  # a tar.gz, which may hold keys, and is opened only in a sandbox

    objects = SavedSessionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"saved session of {self.session_id}"
