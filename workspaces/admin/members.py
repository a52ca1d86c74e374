from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from workspaces.actions.members import removal_of, remove_member, set_member
from workspaces.console.audiences import actor_of
from workspaces.console.filters import ByWorkspace, Menu
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.models import Membership, User, Workspace
from workspaces.roles import WorkspaceRole
from workspaces.templatetags.display import when
from workspaces.text.counts import counted


class ByRole(Menu):
    title = "All roles"
    parameter_name = "role"
    options = {role.name.lower(): (role.label, Q(role=role)) for role in WorkspaceRole}


class RoleForm(RowForm):
    class Meta:
        fields = ["role"]
        help_texts = {
            "role": "A manager can also filter History by member. An admin can use this console."
        }


@admin.register(Membership, site=console)
class Members(WorkspaceRows):
    menu_item = MenuItem(Section.PEOPLE, 1, "Members", "Change someone's role, or remove them.")
    change_form = RoleForm
    change_list_template = "admin/members.html"
    delete_label = "Remove from the workspace"
    list_display = ["person", "workspace", "role", "joined"]
    list_filter = [ByWorkspace, ByRole]
    list_select_related = ["user", "workspace"]
    ordering = ["user__username", "workspace__slug"]
    search_fields = ["user__username"]
    search_help_text = "Username"

    @admin.display(ordering="user__username")
    def person(self, member: Membership) -> str:
        return member.user.username

    @admin.display(ordering="created_at")
    def joined(self, member: Membership) -> str:
        return when(member.created_at)

    def store(self, request: HttpRequest, row: Membership, values: Values) -> None:
        role = WorkspaceRole(values["role"])
        set_member(actor=actor_of(request), workspace=row.workspace, user=row.user, role=role)

    def question(self, request: HttpRequest, row: Membership) -> Question:
        return removal_question(row.workspace, row.user)

    def remove(self, request: HttpRequest, row: Membership) -> None:
        remove_member(actor=actor_of(request), workspace=row.workspace, user=row.user)


def removal_question(workspace: Workspace, user: User) -> Question:
    """It does not say whether they have other workspaces, which is not this admin's to know."""
    removal = removal_of(workspace, user)
    counts = {"grant": removal.grants.count(), "unused invitation": removal.invitations.count()}
    going = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return Question(
        title=f"Remove {user} from {workspace}?",
        button="Remove",
        consequences=[
            f"Their access ends at once, with their {going}." if going else "Their access ends.",
            "Their tokens, connected machines and runs stop working here, and stay so if they "
            "are invited again. Tokens that serve no other workspace are revoked.",
            "Their sessions, costs and the memory that they wrote stay.",
        ],
    )
