"""The forms of two-factor sign-in."""

from typing import Any

from allauth.core import context, ratelimit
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

    def __init__(self, *args: Any, link: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.link = link  # the digest of the password link that led here

    def clean_code(self) -> str:
        """allauth's limit alone lets a month of guessing succeed one time in eight. The day's
        count starts anew with the password, which whoever guesses may know, and with a link."""
        limit = {"action": "wrong_codes", "key": self.link or self.user.get_session_auth_hash()}
        if not ratelimit.consume(context.request, dry_run=True, **limit):
            raise forms.ValidationError(
                "Too many wrong codes in a day. If they were not yours, someone else has your "
                "password or your provider's account. Wait, or ask the server's operator for a "
                "link from watchkeep password_link."
            )
        try:
            return str(super().clean_code())
        except forms.ValidationError as error:
            if error.code == "incorrect_code":
                ratelimit.consume(context.request, **limit)
            raise


class FirstCodeForm(forms.Form):
    code = forms.CharField(
        label="Code from the app", max_length=30, widget=forms.TextInput(ONE_TIME)
    )
