from django import forms

from memory.models import Kind


class PassageForm(forms.Form):
    text = forms.CharField(widget=forms.Textarea({"rows": 6, "autofocus": True}))


class EntryMemoryForm(PassageForm):
    kind = forms.ChoiceField(choices=Kind.choices)
    scope = forms.ChoiceField(
        choices=[("project", "This project"), ("workspace", "The whole workspace")]
    )
