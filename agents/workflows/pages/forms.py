from collections.abc import Sequence
from typing import Any

from django import forms

from agents.work.forms import OnceForm
from agents.workflows.files.decoding import read_enough
from agents.workflows.files.shapes import Input

_PREFIX = "input-"
_EDITOR = {"class": "document", "spellcheck": "false", "autocapitalize": "off", "wrap": "off"}


class FileForm(forms.Form):
    text = forms.CharField(
        label="The file, in YAML",
        label_suffix="",
        required=False,
        strip=False,  # or lines would be miscounted
        widget=forms.Textarea(_EDITOR),
    )
    file = forms.FileField(
        label="Or upload one, in place of the text above",
        label_suffix="",
        required=False,
        allow_empty_file=True,
    )
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def content(self) -> str | bytes:
        upload = self.cleaned_data["file"]
        return read_enough(upload) if upload else str(self.cleaned_data["text"])


class StartForm(OnceForm):
    """A field for each of the file's inputs."""

    def __init__(self, *args: Any, inputs: Sequence[Input], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.inputs = inputs
        for each in inputs:
            self.fields[_PREFIX + each.name] = forms.CharField(
                label=each.name,
                initial=each.default,
                required=each.required,
                help_text=each.description,
                widget=forms.Textarea({"rows": 1}),
            )

    def values(self) -> dict[str, str]:
        return {each.name: self.cleaned_data[_PREFIX + each.name] for each in self.inputs}


class RetryForm(forms.Form):
    node = forms.CharField(required=False)
