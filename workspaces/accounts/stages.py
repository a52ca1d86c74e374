"""What stands between a password, a provider or a link and being signed in.

Until these are passed the browser is a visitor's, so no page or socket has to ask about them.
"""

import json
from dataclasses import asdict

from allauth.account.models import Login
from allauth.account.stages import LoginStage
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect

from workspaces.accounts.resets import Reset
from workspaces.actions.two_factor import has_two_factor
from workspaces.encryption import Secret
from workspaces.errors import Refusal


class Stage(LoginStage):  # type: ignore[misc]
    """Its destination waits encrypted, because it may be an invitation's link."""

    def is_due(self) -> bool:
        raise NotImplementedError

    def handle(self) -> tuple[HttpResponse | None, bool]:
        if not self.is_due():
            return None, True
        self.request.session.cycle_key()  # whoever knew the cookie has passed no factor
        self.state["destination"] = Secret.of(self.login.redirect_url or "").sealed
        self.login.redirect_url = None
        return redirect(self.urlname), True

    def exit(self) -> HttpResponse:
        self.login.redirect_url = Secret(self.state["destination"]).reveal()
        response: HttpResponse = super().exit()
        return response


class EnterCode(Stage):
    """allauth's own stage would load its WebAuthn library into every server."""

    key = urlname = "enter-code"

    def is_due(self) -> bool:
        return has_two_factor(self.login.user)


class SpendLink(LoginStage):  # type: ignore[misc]
    """It has no page. Coming after the code, it lets a password link alone change nothing."""

    key = "spend-link"

    @classmethod
    def add_to(cls, login: Login, reset: Reset) -> None:
        login.state[cls.key] = Secret.of(json.dumps(asdict(reset))).sealed

    @classmethod
    def reset_in(cls, login: Login) -> Reset | None:
        sealed = login.state.get(cls.key)
        return Reset(**json.loads(Secret(sealed).reveal())) if sealed else None

    def handle(self) -> tuple[None, bool]:
        if reset := self.reset_in(self.login):
            try:
                self.login.user = reset.carry_out()
            except Refusal:
                self.abort()
                raise
        return None, True


class SetUpApp(Stage):
    key = urlname = "set-up-two-factor"

    def is_due(self) -> bool:
        return settings.SIGN_IN.requires_two_factor and not has_two_factor(self.login.user)
