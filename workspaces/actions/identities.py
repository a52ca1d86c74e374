"""Who someone is at a provider. Only the provider's own id counts, never a name or an address."""

from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from workspaces import journal
from workspaces.access import require_person, require_user
from workspaces.accounts.rules import Provider
from workspaces.actions.invitations import accept_invitation
from workspaces.actions.users import end_sign_ins
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Invitation, User
from workspaces.validation import save_valid


@dataclass(frozen=True)
class Identity:
    provider: Provider
    uid: str
    label: str  # only to show


def owner_of(identity: Identity) -> User | None:
    return User.objects.filter(
        socialaccount__provider=identity.provider.url, socialaccount__uid=identity.uid
    ).first()


def connection_of(user: User, provider: Provider) -> SocialAccount | None:
    return SocialAccount.objects.filter(user=user, provider=provider.url).first()


def connected_providers(user: User) -> list[Provider]:
    return [provider for provider in settings.SIGN_IN.providers if connection_of(user, provider)]


def has_way_in(user: User) -> bool:
    has_password = settings.SIGN_IN.takes_passwords and user.has_usable_password()
    return has_password or bool(connected_providers(user))


@transaction.atomic
def connect_identity(*, actor: Actor, identity: Identity) -> None:
    """In place of the one that the person has at that provider."""
    require_person(actor)
    lock(user := require_user(actor))
    provider, owner = identity.provider, owner_of(identity)
    if owner == user:
        return
    if owner:
        raise Conflict(
            f"That {provider} account already signs in to another account here. "
            "Sign in with it to use that account, or choose a different one."
        )
    if earlier := connection_of(user, provider):
        _remove(actor, earlier, provider)
    label = {"label": identity.label}
    save_valid(SocialAccount(user=user, provider=provider.url, uid=identity.uid, extra_data=label))
    journal.record(
        actor, "user.provider_connected", user, workspace_id=None, provider=provider.kind
    )


@transaction.atomic
def disconnect_provider(*, actor: Actor, provider: Provider) -> None:
    require_person(actor)
    lock(user := require_user(actor))
    if connection := connection_of(user, provider):
        _remove(actor, connection, provider)
        if not has_way_in(user):
            raise Conflict(f"{provider} is your only way to sign in. Add another one first.")


@transaction.atomic
def join_with_identity(*, invitation: Invitation, identity: Identity, username: str = "") -> User:
    """Spend the link on a new account without a password, or on the one that it is for."""
    user = invitation.sets_password_of
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
    accept_invitation(invitation=invitation, user=user)
    connect_identity(actor=Actor(user), identity=identity)
    if invitation.sets_password_of:
        end_sign_ins(user)  # as a new password does
    return user


def _remove(actor: Actor, connection: SocialAccount, provider: Provider) -> None:
    user = require_user(actor)
    connection.delete()
    end_sign_ins(user)
    journal.record(
        actor, "user.provider_disconnected", user, workspace_id=None, provider=provider.kind
    )
