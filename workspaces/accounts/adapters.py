"""Where allauth's defaults are not ours."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from workspaces.accounts import visits
from workspaces.actions.users import NO_PASSWORDS, set_password
from workspaces.actor import Actor
from workspaces.encryption import Secret, Unreadable
from workspaces.errors import Conflict
from workspaces.live import broadcast
from workspaces.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_safe_url(self, url: str) -> bool:
        return url_has_allowed_host_and_scheme(url, allowed_hosts=None)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        if not settings.SIGN_IN.takes_passwords:
            raise ValidationError(NO_PASSWORDS)
        super().pre_authenticate(request, **credentials)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth counts by the Host header too, in which a guesser can name any port."""
        return f"password {credentials.get('username', '').upper()}"

    def get_login_stages(self) -> list[str]:
        in_order = ("EnterCode", "SpendLink", "SetUpApp")
        return [f"workspaces.accounts.stages.{stage}" for stage in in_order]

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        visits.note_confirmed(request)

    def logout(self, request: HttpRequest) -> None:
        user_id = request.user.pk
        super().logout(request)
        broadcast.access_changed(user_id=user_id)

    def set_password(self, user: User, password: str) -> None:
        set_password(actor=Actor(user), password=password)

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        template: str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        # The page itself shows that someone signed in or out.
        if template not in ("account/messages/logged_in.txt", "account/messages/logged_out.txt"):
            super().add_message(request, level, template, *args, **kwargs)


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return Secret.of(text).sealed

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return Secret(encrypted_text).reveal()
        except Unreadable:
            raise Conflict(
                "Your codes cannot be checked, because the server's secret_key has changed. Its "
                "operator can restore that file, or run watchkeep reset_two_factor."
            ) from None
