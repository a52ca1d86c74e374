"""What only a managed run has."""

from django.db import models

from agents.models.runs import Run
from sessions.models import PullRequest


class Job(models.Model):
    """A worker claims it once, and holds it for as long as it renews the lease."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="job")
    worker = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True, db_index=True)  # only while it is at work

    branch = models.CharField(max_length=200, blank=True)
    commit = models.CharField(max_length=64, blank=True)  # the one that it began on
    steers = models.BooleanField(null=True)  # its agent takes messages in mid-turn
    code_at_fault = models.BooleanField(default=False)  # it failed on checks or a conflict

    # Of a chat.
    offered_models = models.JSONField(default=list)  # by its agent
    reads = models.ForeignKey(PullRequest, models.SET_NULL, null=True, related_name="+")  # branch

    # The whole prompt is the briefing, and then these two.
    instructions = models.TextField(blank=True)  # the agent's own, for members
    assignment = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"job of {self.run_id}"


class Check(models.Model):
    """One of the project's commands, as a checks or queue run ran it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="checks")
    command = models.TextField()
    exit_code = models.IntegerField()
    seconds = models.FloatField()
    output = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.command

    @property
    def passed(self) -> bool:
        return self.exit_code == 0
