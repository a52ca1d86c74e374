from django.db import models

from agents.models.runs import Run
from sessions.models import Task


class ProposedTask(models.Model):
    """A part of a plan run's goal. It becomes a task when a person accepts it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="proposed_tasks")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    settled_at = models.DateTimeField(null=True)  # accepted, if it has a task, or else declined
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title
