from django.db import models

from memory.models.memories import Memory, Origin
from sessions.models import PullRequest, Session
from workspaces.models import Agent, Project, User


class Source(models.Model):
    """Someone, or some file, that made a statement. The first is its author."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="sources")
    origin = models.CharField(max_length=20, choices=Origin)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # or acted for
    by_member = models.BooleanField()  # or by the server itself
    by_agent = models.BooleanField(default=False)
    is_echo = models.BooleanField(default=False)  # it had been told this, in another scope
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="+")
    run_id = models.UUIDField(null=True, db_index=True)
    pull_request = models.ForeignKey(PullRequest, models.SET_NULL, null=True, related_name="+")
    task_key = models.CharField(max_length=50, blank=True)  # of a shared session; it outlives that
    workflow = models.CharField(max_length=100, blank=True)  # its session's, which it outlives
    path = models.CharField(max_length=500, blank=True)  # of a file in the repository
    line = models.PositiveIntegerField(null=True)
    is_gone = models.BooleanField(default=False)  # the file no longer says it
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("memory", "run_id", name="one_source_per_run")]

    def __str__(self) -> str:
        return f"{self.origin} source"


class Evidence(models.Model):
    """What a reviewer can check a source against. It is as private as its session, and goes too."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="evidence")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    seq = models.PositiveIntegerField(null=True)  # the place in the transcript
    text = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "evidence"

    def __str__(self) -> str:
        return self.text
