"""Making a workspace or a project, and its settings."""

from django import forms

from workspaces.forms.memory import policy_field
from workspaces.roles import ProjectRole


def _slug_field(example: str) -> forms.CharField:
    return forms.CharField(
        label="Short name",
        help_text=f"Used in addresses and commands, such as {example}. It cannot change.",
        widget=forms.TextInput({"autocapitalize": "none", "data-slug-of": "id_name"}),
    )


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
