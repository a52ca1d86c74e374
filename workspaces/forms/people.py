"""Roles, invitations and grants."""

from typing import Any

from django import forms

from workspaces.models import User, Workspace
from workspaces.roles import GRANTABLE_ROLES, ProjectRole, WorkspaceRole

GRANT_CHOICES = [(role.value, role.label) for role in GRANTABLE_ROLES]


def _label_field() -> forms.CharField:
    return forms.CharField(label="Who is it for?", required=False, max_length=100)


class MemberRoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=WorkspaceRole.choices, coerce=lambda value: WorkspaceRole(int(value))
    )


class MemberInvitationForm(MemberRoleForm):
    label = _label_field()
    field_order = ["label"]


class GrantRoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=GRANT_CHOICES,
        coerce=lambda value: ProjectRole(int(value)),
        initial=ProjectRole.WRITE,
    )


class CollaboratorInvitationForm(GrantRoleForm):
    label = _label_field()
    field_order = ["label"]


class GrantForm(GrantRoleForm):
    user = forms.ModelChoiceField(User.objects.none(), label="Member", empty_label=None)
    field_order = ["user"]

    def __init__(self, *args: Any, workspace: Workspace, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        members = User.objects.filter(memberships__workspace=workspace).order_by("username")
        self.fields["user"].queryset = members  # type: ignore[attr-defined]
