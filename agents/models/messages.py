import uuid

from django.db import models
from django.db.models import Q

from agents.models.runs import Run
from memory.models import Version
from sessions.models import Session
from workspaces.models import User

MESSAGE_POINTER = "watchkeep:message:"


class MessageState(models.TextChoices):
    QUEUED = "queued"
    WAITING = "waiting_for_next_run", "Waiting for the next run"
    DELIVERED = "delivered"


class Message(models.Model):
    """A person's words to an agent. It is as visible as its session."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    session = models.ForeignKey(Session, models.CASCADE, related_name="messages")
    run = models.ForeignKey(Run, models.CASCADE, related_name="sent")  # the one it was sent to
    # The run that it was last offered to. Only that one can confirm it.
    carrier = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="carried")
    sender = models.ForeignKey(User, models.PROTECT, related_name="+")
    by_agent = models.BooleanField(default=False)  # sent with the sender's agent token
    state = models.CharField(max_length=20, choices=MessageState)
    created_at = models.DateTimeField(auto_now_add=True)
    delivered_at = models.DateTimeField(null=True)
    text = models.TextField()
    # A correction points at the words that it takes back, so that forgetting reaches it.
    is_correction = models.BooleanField(default=False)
    withdrawn = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")

    may_quote = False  # whether its reader may see the withdrawn words

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(state=MessageState.DELIVERED, delivered_at__isnull=False)
                | (~Q(state=MessageState.DELIVERED) & Q(delivered_at=None)),
                name="delivery_has_a_receipt",
            )
        ]

    def __str__(self) -> str:
        if not self.is_correction:
            return self.text
        notice = "A memory that this run was told has been withdrawn. Do not rely on it."
        said = f"It said: {self.withdrawn.text}" if self.withdrawn and self.may_quote else ""
        return "\n".join(filter(None, [notice, said, self.text and f"Why: {self.text}"]))

    @property
    def entry_key(self) -> str:
        """Of its entry, which a message to a managed chat has from the moment that it is sent."""
        return f"{MESSAGE_POINTER}{self.pk}"
