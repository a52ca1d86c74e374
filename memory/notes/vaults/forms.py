from typing import Any

from django import forms
from django.conf import settings

from workspaces.web.fields import Option


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Zip of Markdown files",
        help_text=f"Up to {settings.LIMITS.request_bytes // 2**20} MB. If yours is larger, zip it "
        "without its attachments.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )
    into = forms.CharField(
        label="Into the folder",
        required=False,
        help_text="Empty: the top of the tree, which every member reads. In a project's folder, "
        "such as Projects/web, notes are as private as the project.",
    )
    replace = forms.TypedChoiceField(
        label="If a note is here already, with other text",
        choices=[
            (False, Option("Keep it", "The report lists each one.")),
            (True, Option("Replace it", "Its history keeps the present text.")),
        ],
        coerce=lambda value: value == "True",
        initial=False,
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["replace"].template_name = "workspaces/options.html"  # type: ignore[attr-defined]
