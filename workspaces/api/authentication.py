from contextlib import suppress
from datetime import datetime, timedelta

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from workspaces.credentials import digest
from workspaces.models import Token, User
from workspaces.prepared import prepared

LAST_USE_PRECISION = timedelta(minutes=5)  # spares most requests a write


class BearerAuthentication(BaseAuthentication):
    """The API takes tokens only. It ignores cookies, so it needs no CSRF check."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        header = request.headers.get("Authorization")
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send the token as 'Authorization: Bearer wk_…'.")
        found = _usable(digest=digest(secret.strip()), now=timezone.now())
        if not found:
            raise AuthenticationFailed("This token is unknown, has expired or was revoked.")
        [token] = found
        _note_use(token)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


@prepared
def _usable(*, digest: str, now: datetime) -> QuerySet[Token]:
    return Token.objects.usable(at=now).select_related("user", "project").filter(digest=digest)


def _note_use(token: Token) -> None:
    now = timezone.now()
    if token.run_id is None and (
        not token.last_used_at or now - token.last_used_at > LAST_USE_PRECISION
    ):
        with suppress(DatabaseError):  # a database that takes no writes can still be read
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
