from django.db import models

from agents.models.runs import Run


class AgentRequest(models.Model):
    """A run's question to a fellow agent, or work that it hands over. The text is the prompt of
    the run that serves it."""

    asker = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="requests")
    run = models.OneToOneField(Run, models.CASCADE, related_name="request")
    is_handoff = models.BooleanField(default=False)
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"request to {self.run_id}"
