"""Who is asking, and which roles they hold."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from workspaces.models import Agent, Membership, Project, ProjectGrant, Token, TokenKind, User
from workspaces.prepared import prepared
from workspaces.roles import GRANTABLE_ROLES, ProjectRole, WorkspaceRole


@dataclass(frozen=True)
class Actor:
    """A person, a token acting for one, a visitor (`Actor()`), or the server itself.

    Roles are read once, in two queries, so an actor lasts for one request.
    """

    user: User | None = None
    token: Token | None = None
    is_system: bool = False
    agent_in: Project | None = None  # makes any token an agent's, inside one project, as MCP does

    @property
    def is_agent(self) -> bool:
        has_agent_token = self.token is not None and self.token.kind != TokenKind.PERSONAL
        return has_agent_token or self.agent_in is not None

    @property
    def is_operator(self) -> bool:
        """Of the server, which gives no role in any workspace."""
        return self.user is not None and self.user.is_superuser

    @property
    def run_id(self) -> UUID | None:
        return self.token.run_id if self.token else None

    @property
    def agent(self) -> Agent | None:
        """The identity that its token names."""
        return self.token.agent if self.token else None

    @property
    def confined_to(self) -> Project | None:
        """The one project that a run token, or an MCP connection, reaches."""
        return self.agent_in or (self.token.project if self.token else None)

    @cached_property
    def memberships(self) -> dict[int, Membership]:
        """By workspace id."""
        if self.user is None:
            return {}
        held = {}
        for row in _memberships(user=self.user.pk):
            is_elsewhere = self.confined_to and self.confined_to.workspace_id != row.workspace_id
            if not (is_elsewhere or self._has_ended_in(row.workspace_id)):
                row.user, held[row.workspace_id] = self.user, row
        return held

    @cached_property
    def grants(self) -> dict[int, ProjectRole]:
        """By project id. Read from guardian's table, so that superusers get nothing extra."""
        if self.user is None:
            return {}
        held = [
            (project, ProjectRole.from_codename(name))
            for workspace, project, name in _grants(user=self.user.pk)
            if not self._has_ended_in(workspace)
        ]
        return dict(sorted(held))  # so that the highest of several grants on one project wins

    @property
    def admin_of(self) -> list[int]:
        """The ids of the workspaces in which it has the admin role."""
        return [pk for pk, held in self.memberships.items() if held.role == WorkspaceRole.ADMIN]

    def _has_ended_in(self, workspace_id: int) -> bool:
        return self.token is not None and workspace_id in self.token.ended_in

    def is_member(self, workspace_id: int) -> bool:
        return self.has_workspace_role(workspace_id, WorkspaceRole.MEMBER)

    def has_workspace_role(self, workspace_id: int, role: WorkspaceRole) -> bool:
        membership = self.memberships.get(workspace_id)
        return self.is_system or (membership is not None and membership.role >= role)

    def project_role(self, project: Project) -> ProjectRole:
        if self.is_system:
            return ProjectRole.ADMIN
        if self.confined_to not in (None, project):
            return ProjectRole.NONE
        membership = self.memberships.get(project.workspace_id)
        return max(
            self.grants.get(project.pk, ProjectRole.NONE),
            membership.role_on_projects if membership else ProjectRole.NONE,
            ProjectRole.READ if project.public else ProjectRole.NONE,
        )

    def has_project_role(self, project: Project, role: ProjectRole) -> bool:
        membership = self.memberships.get(project.workspace_id)
        if (
            membership
            and membership.role_on_projects >= role
            and self.confined_to in (None, project)
        ):
            return True  # without reading the grants
        return self.project_role(project) >= role

    def can_write(self, project: Project) -> bool:
        return self.has_project_role(project, ProjectRole.WRITE)


SYSTEM = Actor(is_system=True)


@prepared
def _memberships(*, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user).select_related("workspace")


@prepared
def _grants(*, user: int) -> QuerySet[ProjectGrant, tuple[int, int, str]]:
    return ProjectGrant.objects.filter(
        user=user, permission__codename__in=[role.codename for role in GRANTABLE_ROLES]
    ).values_list("content_object__workspace", "content_object", "permission__codename")
