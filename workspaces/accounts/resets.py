"""What a password link is to change. It waits in the sign-in until the second factor has passed."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.contrib.auth.hashers import make_password

from workspaces.actions.identities import Identity, join_with_identity
from workspaces.actions.invitations import accept_invitation, invitation_with
from workspaces.errors import Conflict
from workspaces.models import Invitation, User


@dataclass(frozen=True, kw_only=True)
class Reset:
    link: str  # its digest
    password: str = ""  # hashed
    provider: str = ""  # its address
    uid: str = ""
    label: str = ""

    @classmethod
    def to_password(cls, link: Invitation, password: str) -> Self:
        return cls(link=link.digest, password=make_password(password))

    @classmethod
    def to_identity(cls, link: Invitation, identity: Identity) -> Self:
        provider = identity.provider.url
        return cls(link=link.digest, provider=provider, uid=identity.uid, label=identity.label)

    def carry_out(self) -> User:
        link = invitation_with(hashed=self.link)
        if self.password and (user := link.sets_password_of):
            user.password = self.password
            accept_invitation(invitation=link, user=user)
            return user
        for provider in settings.SIGN_IN.providers:
            if provider.url == self.provider:
                identity = Identity(provider, self.uid, self.label)
                return join_with_identity(invitation=link, identity=identity)
        raise Conflict("This server's ways to sign in have changed. Open the link again.")
