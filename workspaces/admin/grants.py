from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from workspaces.actions.members import remove_member, set_grant
from workspaces.admin.members import removal_question
from workspaces.console.audiences import actor_of, own_projects, own_workspaces
from workspaces.console.cells import tag
from workspaces.console.filters import ByProject, ByWorkspace, Menu
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.errors import Invalid
from workspaces.forms.people import GrantRoleForm
from workspaces.models import Membership, ProjectGrant, User, Workspace
from workspaces.roles import ProjectRole


class ByGrantedProject(ByProject):
    project_path = "content_object"


class ByStanding(Menu):
    title = "Everyone"
    parameter_name = "standing"
    options = {
        "member": ("Members", Q(is_member=True)),
        "outside": ("Outside collaborators", Q(is_member=False)),
    }


class ChangeGrantForm(RowForm, GrantRoleForm):
    class Meta:
        fields: list[str] = []

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = self.instance.role


class NewGrantForm(RowForm, GrantRoleForm):
    class Meta:
        fields = ["user", "content_object"]
        labels = {"user": "Person", "content_object": "Project"}
        help_texts = {"user": "A member or an outside collaborator. Invite anyone else."}


@admin.register(ProjectGrant, site=console)
class Grants(WorkspaceRows):
    menu_item = MenuItem(
        Section.PEOPLE,
        3,
        "Grants and collaborators",
        "Roles on single projects, for members and for outside collaborators.",
    )
    when_empty = "People who were given a role on one project appear here."
    workspace_path = "content_object__workspace"
    add_form, add_label = NewGrantForm, "Grant a role"
    change_form = ChangeGrantForm
    change_list_template = "admin/people.html"
    delete_label = "Remove the grant"
    list_display = ["person", "project", "granted", "standing"]
    list_filter = [ByWorkspace, ByGrantedProject, ByStanding]
    list_select_related = ["user", "permission", "content_object__workspace"]
    ordering = ["user__username", "content_object__slug"]
    search_fields = ["user__username"]
    search_help_text = "Username"

    def get_queryset(self, request: HttpRequest) -> Any:
        membership = Membership.objects.filter(
            user=OuterRef("user"), workspace=OuterRef(self.workspace_path)
        )
        return super().get_queryset(request).annotate(is_member=Exists(membership))

    def choices(self, request: HttpRequest, model: Any) -> QuerySet[Any]:
        return _people_of(own_workspaces(request)) if model is User else own_projects(request)

    @admin.display(ordering="user__username")
    def person(self, grant: ProjectGrant) -> str:
        return str(grant.user)

    @admin.display(ordering="content_object__slug")
    def project(self, grant: ProjectGrant) -> str:
        return str(grant.content_object)

    @admin.display(description="Role")
    def granted(self, grant: ProjectGrant) -> str:
        return grant.role.label

    def standing(self, grant: Any) -> str:
        return "Member" if grant.is_member else tag("Outside collaborator", "warning")

    def form_context(self, request: HttpRequest, row: ProjectGrant | None) -> dict[str, Any]:
        return {"title": f"{row.user} on {row.content_object}"} if row else {}

    def store(self, request: HttpRequest, row: ProjectGrant | None, values: Values) -> None:
        user = row.user if row else values["user"]
        project = row.content_object if row else values["content_object"]
        if not _people_of([project.workspace]).contains(user):
            raise Invalid(f"{user} is not in {project.workspace}. Invite them.", field="user")
        set_grant(actor=actor_of(request), project=project, user=user, role=values["role"])

    def question(self, request: HttpRequest, row: Any) -> Question:
        if self._is_their_last_tie(request, row):
            return removal_question(row.content_object.workspace, row.user)
        return Question(
            title=f"Remove the grant of {row.user} on {row.content_object}?",
            button="Remove",
            consequences=["They keep what membership, other grants or a public project give them."],
        )

    def remove(self, request: HttpRequest, row: Any) -> None:
        actor, project = actor_of(request), row.content_object
        if self._is_their_last_tie(request, row):
            remove_member(actor=actor, workspace=project.workspace, user=row.user)
        else:
            set_grant(actor=actor, project=project, user=row.user, role=ProjectRole.NONE)

    def _is_their_last_tie(self, request: HttpRequest, grant: Any) -> bool:
        theirs = self.get_queryset(request).filter(
            user=grant.user, content_object__workspace=grant.content_object.workspace_id
        )
        return bool(not grant.is_member and theirs.count() == 1)


def _people_of(workspaces: QuerySet[Workspace] | list[Workspace]) -> QuerySet[User]:
    members = Membership.objects.filter(workspace__in=workspaces).values("user")
    granted = ProjectGrant.objects.filter(content_object__workspace__in=workspaces).values("user")
    return User.objects.filter(Q(pk__in=members) | Q(pk__in=granted)).order_by("username")
