from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from workspaces.models.workspaces import Workspace


class Preset(models.TextChoices):
    """The harnesses that the server knows how to start."""

    CLAUDE = "claude", "Claude"
    CODEX = "codex", "Codex"
    GEMINI = "gemini", "Gemini CLI"
    OPENCODE = "opencode", "OpenCode"


class AgentQuerySet(models.QuerySet["Agent"]):
    def startable(self) -> Self:
        return self.exclude(harness="", command=[])


class Agent(models.Model):
    """A named identity that runs act under."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=60)
    role = models.CharField(max_length=60, blank=True)
    is_lead = models.BooleanField(default=False)
    harness = models.CharField(max_length=20, choices=Preset, blank=True)  # or else its command
    command = models.JSONField(default=list, blank=True)  # its ACP program, as arguments
    # Only the operator's command may make the server's files visible in a sandbox.
    command_from_operator = models.BooleanField(default=True)
    model = models.CharField(max_length=200, blank=True)
    instructions = models.TextField(blank=True)
    memory_on = models.BooleanField(default=True)  # off: nothing is given, and nothing captured
    # That agent shares with no other in turn, so a circle has one owner and no chain.
    shares_memory_with = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="sharers"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AgentQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                "workspace",
                Lower("name"),
                name="one_agent_per_name",
                violation_error_message="This workspace has an agent with that name.",
            ),
            models.UniqueConstraint("workspace", condition=Q(is_lead=True), name="one_lead"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_startable(self) -> bool:
        return bool(self.harness or self.command)

    @property
    def memory_owner(self) -> "Agent":
        """Whose folder and audience it writes to."""
        return self.shares_memory_with or self

    def circle(self) -> "models.QuerySet[Agent]":
        """Itself, and those with which it shares memory."""
        owner = self.shares_memory_with_id or self.pk
        return Agent.objects.filter(Q(pk=owner) | Q(shares_memory_with=owner))

    @property
    def launch_settings(self) -> list[str]:
        return [self.harness, self.model, *self.command]
