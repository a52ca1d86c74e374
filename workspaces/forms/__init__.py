"""The forms of this app's pages, by subject."""

from workspaces.forms.accounts import NewAccountForm, NewPasswordForm, UsernameForm
from workspaces.forms.memory import POLICIES, memory_switch, policy_field
from workspaces.forms.people import CollaboratorInvitationForm, MemberInvitationForm
from workspaces.forms.places import WorkspaceForm, WorkspaceSettingsForm
from workspaces.web.fields import CODE, CheckboxesField, Option

__all__ = [
    "CODE",
    "POLICIES",
    "CheckboxesField",
    "CollaboratorInvitationForm",
    "MemberInvitationForm",
    "NewAccountForm",
    "NewPasswordForm",
    "Option",
    "UsernameForm",
    "WorkspaceForm",
    "WorkspaceSettingsForm",
    "memory_switch",
    "policy_field",
]
