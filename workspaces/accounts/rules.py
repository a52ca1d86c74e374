"""What the operator has chosen: `settings.SIGN_IN`."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

GITHUB = "https://github.com"


@dataclass(frozen=True)
class Provider:
    kind: Literal["oidc", "github"]
    name: str
    url: str  # stored with each identity: user 7 of another issuer is somebody else
    client_id: str
    client_secret: str = field(repr=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Rules:
    providers: tuple[Provider, ...] = ()
    takes_passwords: bool = True
    requires_two_factor: bool = False


def is_secure(url: str) -> bool:
    """Whether a secret that is sent there is hidden on its way."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.hostname in ("localhost", "127.0.0.1", "::1"):
        return parts.scheme in ("http", "https")
    return parts.scheme == "https" and bool(parts.hostname)
