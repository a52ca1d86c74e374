from typing import Any

from django import forms
from django.conf import settings

from memory.notebook.forms import VersionForm
from memory.notes import paths
from memory.notes.tree import Tree
from workspaces.errors import Refusal


class PlaceForm(forms.Form):
    """Where a note or a folder goes. Slashes in its name make folders on the way."""

    name = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    folder = forms.CharField(required=False, widget=forms.Select)

    def __init__(self, *args: Any, tree: Tree, apart_from: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        folders = [
            folder
            for folder in tree.folders
            if folder != paths.AGENTS and not paths.is_within(f"{folder}/", apart_from)
        ]
        if (chosen := self["folder"].value()) and chosen not in folders:
            folders.insert(0, chosen)
        choices = [("", "Top level"), *zip(folders, folders, strict=True)]
        self.fields["folder"].widget.choices = choices

    @property
    def path(self) -> str:
        return f"{self.cleaned_data['folder']}/{self.cleaned_data['name']}"


class TextForm(forms.Form):
    text = forms.CharField(
        label="Text, in Markdown",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 20, "class": "document"}),
    )


class NewNoteForm(TextForm, PlaceForm):
    pass


class EditForm(TextForm, VersionForm):
    # By this a save finds a note that has moved, and tells it from a new one at its old path.
    note = forms.UUIDField(required=False, widget=forms.HiddenInput)


class CountForm(forms.Form):
    """How many notes the person was told would go."""

    notes = forms.IntegerField(min_value=0, widget=forms.HiddenInput)


class CompletionForm(forms.Form):
    typed = forms.CharField(required=False, max_length=paths.LONGEST_PATH)  # since the `[[`
    source = forms.CharField(required=False)  # the path of the note that is being edited
    text = forms.CharField(required=False, max_length=settings.LIMITS.note_chars)


def place_of(path: str) -> dict[str, str]:
    return {"name": paths.name_of(path), "folder": paths.parent_of(path)}


def refuse_on(form: forms.BaseForm, refusal: Refusal) -> int:
    """Even a missing right shows beside what was typed, since a path or a property may ask for it.
    Returns the page's status."""
    field = "name" if refusal.field == "path" else refusal.field
    form.add_error(field if field in form.fields else None, refusal.message)
    return refusal.status
