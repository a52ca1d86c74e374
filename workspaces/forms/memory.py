"""The memory settings that a workspace and an agent have, for the forms of several apps."""

from django import forms

from workspaces.models import MemoryPolicy
from workspaces.web.fields import Option, explained

POLICIES = {
    MemoryPolicy.MANUAL: Option("Manual", "Nothing. Every suggestion waits for a person."),
    MemoryPolicy.CORROBORATED: Option(
        "Corroborated",
        "What two independent sources say, or the default branch's AGENTS.md, CLAUDE.md or "
        "manifests.",
    ),
    MemoryPolicy.TRUSTING: Option("Trusting", "Whatever your members' agents write, at once."),
}


def policy_field() -> forms.TypedChoiceField:
    field = forms.TypedChoiceField(
        label="What memory keeps without a review",
        choices=list(POLICIES.items()),
        initial=MemoryPolicy.CORROBORATED,
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )
    return explained(field)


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
