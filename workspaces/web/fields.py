"""What the forms of every app are made of."""

from dataclasses import dataclass
from typing import Any, TypeVar

from django import forms

Field = TypeVar("Field", bound=forms.Field)

# Keeps a browser from correcting what is typed, from remembering it, and from sending it away.
CODE = {"class": "code", "autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


@dataclass(frozen=True)
class Option:
    """The label of a radio button or a checkbox, with a line that explains it."""

    name: str
    help: str = ""


def explained(field: Field) -> Field:
    """For radio buttons or checkboxes whose labels are `Option`s."""
    field.template_name = "workspaces/options.html"  # type: ignore[attr-defined]
    return field


class CheckboxesField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)
        explained(self)
