"""The forms of two-factor sign-in."""

from allauth.mfa.base.forms import AuthenticateForm
from django import forms

ONE_TIME = {"class": "code", "autocomplete": "one-time-code", "inputmode": "numeric"}


class CodeForm(AuthenticateForm):  # type: ignore[misc]
    """Spends the code, and limits wrong tries."""

    code = forms.CharField(
        max_length=30,
        help_text="From your authenticator app, or one of your recovery codes.",
        widget=forms.TextInput(ONE_TIME | {"autofocus": True}),
    )


class FirstCodeForm(forms.Form):
    code = forms.CharField(
        label="Code from the app", max_length=30, widget=forms.TextInput(ONE_TIME)
    )
