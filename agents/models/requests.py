"""What one run asks of a fellow agent, or of a person."""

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


class Question(models.Model):
    """What a run needs decided. It goes to the lead, and then to a person."""

    asker = models.ForeignKey(Run, models.CASCADE, related_name="questions")
    text = models.TextField()
    request = models.OneToOneField(  # the lead's
        AgentRequest, models.SET_NULL, null=True, related_name="question"
    )
    passed_on_at = models.DateTimeField(null=True)  # to a person
    note_path = models.CharField(max_length=500, blank=True)  # where its answer is saved
    answered_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
