import uuid
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from workspaces.models.projects import Project
from workspaces.models.users import User
from workspaces.models.workspaces import Workspace
from workspaces.roles import ProjectRole, WorkspaceRole

if TYPE_CHECKING:
    from workspaces.actor import Actor


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def visible_to(self, actor: "Actor") -> Self:
        """Those to a workspace or a project that the actor administers."""
        projects = Project.objects.visible_to(actor, role=ProjectRole.ADMIN)
        return self.exclude(inviter=None).filter(
            Q(workspace__in=actor.admin_of) | Q(project__in=projects)
        )

    def unexpired(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A one-time link. Its fields say what it gives, and using it deletes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=100, blank=True)  # who it is meant for
    inviter = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    workspace = models.ForeignKey(
        Workspace, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    workspace_role = models.PositiveSmallIntegerField(choices=WorkspaceRole, null=True, blank=True)
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    project_role = models.PositiveSmallIntegerField(choices=ProjectRole, null=True, blank=True)
    makes_operator = models.BooleanField(default=False)
    sets_password_of = models.ForeignKey(
        User, models.CASCADE, null=True, blank=True, related_name="password_links"
    )

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.label or "Anyone with the link"
