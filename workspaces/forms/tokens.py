from datetime import datetime, timedelta

from django import forms
from django.utils import timezone

from workspaces.models import TokenKind


def _days_from_now(days: str) -> datetime:
    return timezone.now() + timedelta(days=int(days))


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Where it will be used, such as laptop or ci.")
    kind = forms.ChoiceField(
        choices=[
            (TokenKind.AGENT, "Agent: reports runs and suggests memories"),
            (TokenKind.PERSONAL, "Personal: does all that you can"),
        ]
    )
    expires_at = forms.TypedChoiceField(
        label="Expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=_days_from_now,
        empty_value=None,
        required=False,
        initial=90,
    )
