from typing import TYPE_CHECKING, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse
from guardian.models import UserObjectPermissionBase

from workspaces.models.users import User
from workspaces.models.workspaces import Workspace, validate_slug
from workspaces.remotes import remote_key
from workspaces.roles import GRANTABLE_ROLES, ProjectRole, WorkspaceRole

if TYPE_CHECKING:
    from workspaces.actor import Actor


def project_access(actor: "Actor", *, role: ProjectRole = ProjectRole.READ, via: str = "") -> Q:
    """Where `actor.project_role` is at least `role`. A project's rows pass `via="project__"`."""
    workspaces = [pk for pk, m in actor.memberships.items() if m.role_on_projects >= role]
    granted = [pk for pk, grant in actor.grants.items() if grant >= role]
    held = Q((f"{via}workspace__in", workspaces)) | Q((f"{via}pk__in", granted))
    if role == ProjectRole.READ:
        held |= Q((f"{via}public", True))
    return held & Q((f"{via}pk", actor.confined_to.pk)) if actor.confined_to else held


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, actor: "Actor", *, role: ProjectRole = ProjectRole.READ) -> Self:
        return self if actor.is_system else self.filter(project_access(actor, role=role))


class Project(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="projects")
    slug = models.CharField("short name", max_length=100, validators=[validate_slug])
    name = models.CharField(max_length=100)
    remote = models.CharField(max_length=500, blank=True)
    remote_key = models.CharField(max_length=500, blank=True)  # host/owner/repo
    client = models.CharField(max_length=100, blank=True)
    public = models.BooleanField(default=False)
    is_default = models.BooleanField(default=False)  # for whatever has no repository
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["slug"]
        permissions = [(role.codename, f"{role.label} role") for role in GRANTABLE_ROLES]
        constraints = [
            models.UniqueConstraint(
                "workspace",
                "slug",
                name="one_project_per_slug",
                violation_error_message="This workspace has a project with that short name.",
            ),
            models.UniqueConstraint(
                "workspace",
                "remote_key",
                condition=~Q(remote_key=""),
                name="one_project_per_repository",
                violation_error_message="This workspace has a project for that repository.",
            ),
            models.UniqueConstraint(
                "workspace", condition=Q(is_default=True), name="one_default_project"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.workspace.slug}/{self.slug}"

    def get_absolute_url(self) -> str:
        return reverse("at-work", args=[self.workspace.slug, self.slug])

    def people(self) -> "models.QuerySet[User]":
        """Those with a role here. On a public project that is every member, but no visitor."""
        members = self.workspace.memberships.all()
        if not (self.public or self.workspace.base_role):
            members = members.filter(role=WorkspaceRole.ADMIN)
        has_role = Q(pk__in=members.values("user")) | Q(pk__in=self.grants.values("user"))
        return User.objects.filter(has_role).order_by("username")

    def clean(self) -> None:
        try:
            self.remote_key = remote_key(self.remote) if self.remote else ""
        except ValueError as error:
            raise ValidationError({"remote": str(error)}) from error


class ProjectGrant(UserObjectPermissionBase):
    """guardian's table for projects. A real foreign key joins well and cascades."""

    content_object = models.ForeignKey(Project, models.CASCADE, related_name="grants")

    class Meta(UserObjectPermissionBase.Meta):
        verbose_name = "grant"

    @property
    def role(self) -> ProjectRole:
        return ProjectRole.from_codename(self.permission.codename)
