from django import forms

from workspaces.paging import LARGEST_NUMBER


class VersionForm(forms.Form):
    """The version that the person was looking at."""

    version = forms.IntegerField(min_value=0, max_value=LARGEST_NUMBER, widget=forms.HiddenInput)


class NotebookForm(VersionForm):
    text = forms.CharField(
        label="Text, in Markdown",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 20, "class": "document", "autofocus": True}),
    )


class RestoreForm(VersionForm):
    number = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER)
