from django.db import models
from django.db.models import Q

from workspaces.encryption import EncryptedField, Unreadable
from workspaces.models.projects import Project
from workspaces.models.workspaces import Workspace


class Variable(models.Model):
    """A part of the environment of managed runs, in one project or in all of a workspace's."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="variables")
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="variables"
    )
    name = models.CharField(max_length=100)
    value = EncryptedField()
    is_secret = models.BooleanField(default=True)  # never shown again, and masked in what runs say
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint("project", "name", name="one_variable_per_project"),
            models.UniqueConstraint(
                "workspace", "name", condition=Q(project=None), name="one_variable_per_workspace"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_readable(self) -> bool:
        try:
            self.value.reveal()
        except Unreadable:
            return False
        return True

    @property
    def plain_value(self) -> str | None:
        """All that is ever shown."""
        return self.value.reveal() if not self.is_secret and self.is_readable else None
