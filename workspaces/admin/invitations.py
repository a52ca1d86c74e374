from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from workspaces.actions.invitations import invite_collaborator, invite_member, withdraw_invitation
from workspaces.console.audiences import actor_of
from workspaces.console.cells import link
from workspaces.console.filters import ByWorkspace
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.forms.people import CollaboratorInvitationForm, MemberInvitationForm
from workspaces.models import Invitation
from workspaces.templatetags.display import when


class MemberForm(RowForm, MemberInvitationForm):
    field_order = ["label", "workspace"]

    class Meta:
        fields = ["workspace"]


class CollaboratorForm(RowForm, CollaboratorInvitationForm):
    field_order = ["label", "project"]

    class Meta:
        fields = ["project"]
        help_texts = {"project": "They see this project only, without models and costs."}


@admin.register(Invitation, site=console)
class Invitations(WorkspaceRows):
    menu_item = MenuItem(
        Section.PEOPLE, 2, "Invitations", "Make a one-time link, or withdraw one that is unused."
    )
    when_empty = "Links that nobody has used yet appear here, for the seven days that they last."
    add_form, add_label = MemberForm, "Invite a member"
    change_list_template = "admin/people.html"
    delete_label = "Withdraw"
    list_display = ["meant_for", "gives", "made_by", "expires", "withdraw"]
    list_filter = [ByWorkspace]
    list_select_related = ["workspace", "project__workspace", "inviter"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        shown = Invitation.objects.visible_to(actor_of(request)).unexpired()
        return super().get_queryset(request) & shown

    @admin.display(description="For")
    def meant_for(self, invitation: Invitation) -> str:
        return str(invitation)

    def gives(self, invitation: Invitation) -> str:
        if invitation.project:
            return f"{invitation.get_project_role_display()} on {invitation.project}"
        return f"{invitation.get_workspace_role_display()} of {invitation.workspace}"

    def made_by(self, invitation: Invitation) -> str:
        return str(invitation.inviter)

    @admin.display(ordering="expires_at")
    def expires(self, invitation: Invitation) -> str:
        return when(invitation.expires_at)

    @admin.display(description="Action")
    def withdraw(self, invitation: Invitation) -> str:
        return link(self.address("delete", invitation.pk), self.delete_label)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = CollaboratorForm if "outside" in request.GET else MemberForm
        return super().get_form(request, form=form)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, required=True, **kwargs)

    def form_context(self, request: HttpRequest, row: None) -> dict[str, Any]:
        title = "Invite an outside collaborator" if "outside" in request.GET else self.add_label
        return {"title": title, "submit": "Make an invitation link"}

    def store(self, request: HttpRequest, row: None, values: Values) -> HttpResponse:
        invite: Any = invite_collaborator if "project" in values else invite_member
        return self.show_once(
            request,
            invite(actor=actor_of(request), **values),
            title="Invitation link",
            advice="Send it yourself. It works once, for seven days, and is not shown again.",
        )

    def question(self, request: HttpRequest, row: Invitation) -> Question:
        return Question(
            title="Withdraw this invitation?",
            button="Withdraw",
            consequences=[f"The link for “{row}” ({self.gives(row)}) stops working."],
        )

    def remove(self, request: HttpRequest, row: Invitation) -> None:
        withdraw_invitation(actor=actor_of(request), invitation=row)
