from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm, UsernameField

from workspaces.models import User

PASSWORD_HELP = "At least 8 characters, and not a common password."  # noqa: S105


class UsernameForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Teammates see it beside your runs and messages."}


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta(UsernameForm.Meta):
        pass

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class _InOurWords(forms.Form):
    """allauth's labels are in title case, and its placeholders repeat them."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.label = str(field.label).capitalize()
            field.widget.attrs.pop("placeholder", None)
        self.fields["password1"].help_text = PASSWORD_HELP


class ChangePasswordForm(_InOurWords, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class FirstPasswordForm(_InOurWords, allauth.SetPasswordForm):  # type: ignore[misc]
    pass
