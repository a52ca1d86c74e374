from django import forms

from workspaces.actions.variables import looks_secret
from workspaces.text.secrets import find_secrets
from workspaces.web.fields import CODE, Option, explained


class VariableForm(forms.Form):
    value = forms.CharField(required=False, widget=forms.Textarea(CODE | {"rows": 2}))
    is_secret = explained(
        forms.TypedChoiceField(
            label="Kind",
            choices=[
                (
                    True,
                    Option("Secret", "Never shown again, and masked in all that a run reports."),
                ),
                (False, Option("Plain variable", "Shown to admins, and not masked.")),
            ],
            coerce=lambda value: value == "True",
            initial=True,
            required=False,
            empty_value=True,  # type: ignore[arg-type]  # the stubs allow only text
            widget=forms.RadioSelect,
        )
    )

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
