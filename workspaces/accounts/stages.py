"""What stands between a password, a provider or a link and being signed in.

Until these are passed the browser is a visitor's, so no page or socket has to ask about them.
"""

from allauth.account.stages import LoginStage
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect

from workspaces.actions.two_factor import has_two_factor
from workspaces.encryption import Secret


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


class SetUpApp(Stage):
    key = urlname = "set-up-two-factor"

    def is_due(self) -> bool:
        return settings.SIGN_IN.requires_two_factor and not has_two_factor(self.login.user)
