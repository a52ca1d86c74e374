from typing import TYPE_CHECKING, Self

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse

from workspaces.models.users import User
from workspaces.roles import ProjectRole, WorkspaceRole

if TYPE_CHECKING:
    from workspaces.actor import Actor

validate_slug = RegexValidator(
    r"^[a-z0-9]([a-z0-9._-]*[a-z0-9])?\Z",
    "A short name has lower-case letters, digits, dots, hyphens and underscores, "
    "and starts and ends with a letter or digit.",
)


class MemoryPolicy(models.TextChoices):
    MANUAL = "manual"
    CORROBORATED = "corroborated"
    TRUSTING = "trusting"


class WorkspaceQuerySet(models.QuerySet["Workspace"]):
    def visible_to(self, actor: "Actor") -> Self:
        """Those that the actor belongs to, or has a readable project in."""
        from workspaces.models.projects import Project

        readable = Project.objects.visible_to(actor).values("workspace")
        return (
            self
            if actor.is_system
            else self.filter(Q(pk__in=actor.memberships) | Q(pk__in=readable))
        )

    def administered_by(self, actor: "Actor") -> Self:
        if actor.is_system:
            return self
        own = [pk for pk, m in actor.memberships.items() if m.role == WorkspaceRole.ADMIN]
        return self.none() if actor.is_agent else self.filter(pk__in=own)

    def joined_by(self, actor: "Actor") -> Self:
        """Those where the actor is a member or an outside collaborator."""
        return self.filter(Q(pk__in=actor.memberships) | Q(projects__in=actor.grants)).distinct()


class Workspace(models.Model):
    slug = models.CharField("short name", max_length=50, unique=True, validators=[validate_slug])
    name = models.CharField(max_length=100)
    base_role = models.PositiveSmallIntegerField(choices=ProjectRole, default=ProjectRole.WRITE)
    memory_policy = models.CharField(
        max_length=20, choices=MemoryPolicy, default=MemoryPolicy.CORROBORATED
    )
    memory_on = models.BooleanField(default=True)  # off: nothing is given, and nothing captured
    captures_off = models.JSONField(default=list, blank=True)  # origins of memory
    is_sample = models.BooleanField(default=False)
    shows_first_steps = models.BooleanField(default=False)  # to its admins, until one hides them
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WorkspaceQuerySet.as_manager()

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workspace", args=[self.slug])


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=WorkspaceRole)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "member"
        constraints = [models.UniqueConstraint("workspace", "user", name="one_membership_per_user")]

    def __str__(self) -> str:
        return f"{self.user} in {self.workspace}"

    @property
    def role_on_projects(self) -> ProjectRole:
        """What the membership alone gives on each of the workspace's projects."""
        if self.role == WorkspaceRole.ADMIN:
            return ProjectRole.ADMIN
        return ProjectRole(self.workspace.base_role)
