"""What stands between a password, a provider or a link and being signed in.

Until these are passed the browser is a visitor's, so no page or socket has to ask about them.
"""

from allauth.account.stages import LoginStage
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect

from workspaces.actions.two_factor import has_two_factor


class EnterCode(LoginStage):  # type: ignore[misc]
    """allauth's own stage would load its WebAuthn library into every server."""

    key = urlname = "enter-code"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        return redirect(self.urlname) if has_two_factor(self.login.user) else None, True


class SetUpApp(LoginStage):  # type: ignore[misc]
    key = urlname = "set-up-two-factor"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        is_due = settings.SIGN_IN.requires_two_factor and not has_two_factor(self.login.user)
        return redirect(self.urlname) if is_due else None, True
