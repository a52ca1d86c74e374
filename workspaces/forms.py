from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm, UsernameField
from django.utils import timezone

from workspaces.actions.variables import looks_secret
from workspaces.models import MemoryPolicy, TokenKind, User, Workspace
from workspaces.roles import GRANTABLE_ROLES, ProjectRole, WorkspaceRole
from workspaces.text.secrets import find_secrets

PASSWORD_HELP = "At least 8 characters, and not a common password."  # noqa: S105
GRANT_CHOICES = [(role.value, role.label) for role in GRANTABLE_ROLES]
# Keeps a browser from correcting what is typed, from remembering it, and from sending it away.
CODE = {"class": "code", "autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


@dataclass(frozen=True)
class Option:
    """The label of a radio button or a checkbox, with a line that explains it."""

    name: str
    help: str = ""


POLICIES = {
    MemoryPolicy.MANUAL: Option("Manual", "Nothing. Every suggestion waits for a person."),
    MemoryPolicy.CORROBORATED: Option(
        "Corroborated",
        "What two independent sources say, or the default branch's AGENTS.md, CLAUDE.md or "
        "manifests.",
    ),
    MemoryPolicy.TRUSTING: Option("Trusting", "Whatever your members' agents write, at once."),
}


class CheckboxesField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)
        self.template_name = "workspaces/options.html"


def policy_field() -> forms.TypedChoiceField:
    field = forms.TypedChoiceField(
        label="What memory keeps without a review",
        choices=list(POLICIES.items()),
        initial=MemoryPolicy.CORROBORATED,
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )
    field.template_name = "workspaces/options.html"  # type: ignore[attr-defined]
    return field


def memory_switch(help_text: str) -> forms.TypedChoiceField:
    """Not a checkbox, which would turn memory off whenever a request left it out."""
    return forms.TypedChoiceField(
        label="Memory",
        choices=[(True, "On"), (False, "Off")],
        coerce=lambda value: value == "True",
        required=False,
        empty_value=None,
        help_text=help_text,
    )


def _slug_field(example: str) -> forms.CharField:
    return forms.CharField(
        label="Short name",
        help_text=f"Used in addresses and commands, such as {example}. It cannot change.",
        widget=forms.TextInput({"autocapitalize": "none", "data-slug-of": "id_name"}),
    )


def _label_field() -> forms.CharField:
    return forms.CharField(label="Who is it for?", required=False, max_length=100)


class WorkspaceForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Your team or company.")
    slug = _slug_field("acme")
    memory_policy = policy_field()


class WorkspaceSettingsForm(forms.Form):
    name = forms.CharField(max_length=100)
    base_role = forms.TypedChoiceField(
        label="Members' role on every project",
        choices=ProjectRole.choices,
        coerce=int,
        help_text="A project can grant someone more. Workspace admins are admins of every project.",
    )


class ProjectSettingsForm(forms.Form):
    name = forms.CharField(max_length=100)
    remote = forms.CharField(
        label="Git remote",
        required=False,
        help_text="Such as git@example.com:acme/web.git.",
    )
    client = forms.CharField(required=False, max_length=100, help_text="Whom the work is for.")
    public = forms.BooleanField(
        required=False,
        help_text="Anyone who can reach this server sees its runs, shared sessions and kept "
        "memory, without signing in. Models and costs stay with members.",
    )


class ProjectForm(ProjectSettingsForm):
    slug = _slug_field("web")
    field_order = ["name", "slug"]


class VariableForm(forms.Form):
    value = forms.CharField(required=False, widget=forms.Textarea(CODE | {"rows": 2}))
    is_secret = forms.TypedChoiceField(
        label="Kind",
        choices=[
            (True, Option("Secret", "Never shown again, and masked in all that a run reports.")),
            (False, Option("Plain variable", "Shown to admins, and not masked.")),
        ],
        coerce=lambda value: value == "True",
        initial=True,
        required=False,
        empty_value=True,  # type: ignore[arg-type]  # the stubs allow only text
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["is_secret"].template_name = "workspaces/options.html"  # type: ignore[attr-defined]

    def forget_secrets(self) -> None:
        """A refused form keeps what was typed, but for a secret, even one in the name's field."""
        if not self.errors:
            return
        name, value = (
            self.data.get("name", self.initial.get("name", "")),
            self.data.get("value", ""),
        )
        kept = {"is_secret": self.cleaned_data.get("is_secret", True)}
        if not kept["is_secret"] and not looks_secret(name=name, value=value):
            kept["value"] = value
        elif value:
            self["value"].help_text = "Enter it again: a secret is never sent back."
        if not find_secrets(name := name.partition("=")[0]):
            kept["name"] = name
        self.data = kept


class NewVariableForm(VariableForm):
    name = forms.CharField(widget=forms.TextInput(CODE), help_text="Such as ANTHROPIC_API_KEY.")
    field_order = ["name"]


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


def _days_from_now(days: str) -> datetime:
    return timezone.now() + timedelta(days=int(days))


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Where it will be used, such as laptop or ci.")
    kind = forms.ChoiceField(
        choices=[
            (TokenKind.AGENT, "Agent: reports runs and suggests memories"),
            (TokenKind.PERSONAL, "Personal: does all that you can"),
        ]
    )
    expires_at = forms.TypedChoiceField(
        label="Expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=_days_from_now,
        empty_value=None,
        required=False,
        initial=90,
    )


class UsernameForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Teammates see it beside your runs and messages."}


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta(UsernameForm.Meta):
        pass

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""
