from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from workspaces.models.users import User
from workspaces.models.workspaces import Workspace


class JournalEntry(models.Model):
    """That something happened. It holds ids and never content, so it can outlive its subject."""

    at = models.DateTimeField(auto_now_add=True)
    workspace = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="journal")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    token_id = models.UUIDField(null=True)
    by_agent = models.BooleanField(default=False)
    action = models.CharField(max_length=50)  # as "run.stop_requested"
    target_type = models.CharField(max_length=50)
    target_id = models.CharField(max_length=50)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index("action", "workspace", name="journal_by_action")]
        verbose_name_plural = "journal entries"

    def __str__(self) -> str:
        return f"{self.action} {self.target_id}"
