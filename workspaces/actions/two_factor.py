"""An authenticator app, and recovery codes for when it is lost."""

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.conf import settings
from django.db import transaction

from workspaces import journal
from workspaces.access import require_person, require_system, require_user
from workspaces.actions.users import end_sign_ins
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import User


def has_two_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists())


def recovery_codes_left(user: User) -> int:
    row = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(RecoveryCodes(row).get_unused_codes()) if row else 0


@transaction.atomic
def turn_on_two_factor(*, actor: Actor, key: str, code: str) -> list[str]:
    """Return the recovery codes. Sign-ins that were made without a code end."""
    require_person(actor)
    lock(user := require_user(actor))
    if has_two_factor(user):
        raise Conflict("Two-factor sign-in is on already.")
    _set_app(user, key=key, code=code)
    journal.record(actor, "user.two_factor_on", user, workspace_id=None)
    return _new_recovery_codes(user)


@transaction.atomic
def replace_app(*, actor: Actor, key: str, code: str) -> list[str]:
    """For a new phone. The old app and the old recovery codes stop working."""
    require_person(actor)
    lock(user := require_user(actor))
    _remove(user)
    _set_app(user, key=key, code=code)
    journal.record(actor, "user.two_factor_replaced", user, workspace_id=None)
    return _new_recovery_codes(user)


@transaction.atomic
def renew_recovery_codes(*, actor: Actor) -> list[str]:
    require_person(actor)
    lock(user := require_user(actor))
    if not has_two_factor(user):
        raise Conflict("Two-factor sign-in is off, so there are no recovery codes.")
    journal.record(actor, "user.recovery_codes_renewed", user, workspace_id=None)
    return _new_recovery_codes(user)


@transaction.atomic
def turn_off_two_factor(*, actor: Actor) -> None:
    require_person(actor)
    lock(user := require_user(actor))
    if settings.SIGN_IN.requires_two_factor:
        raise Conflict("This server requires two-factor sign-in of everyone.")
    _remove(user)
    end_sign_ins(user)
    journal.record(actor, "user.two_factor_off", user, workspace_id=None)


@transaction.atomic
def reset_two_factor(*, actor: Actor, user: User) -> None:
    require_system(actor)
    lock(user)
    _remove(user)
    end_sign_ins(user)
    journal.record(actor, "user.two_factor_reset", user, workspace_id=None)


def _set_app(user: User, *, key: str, code: str) -> None:
    if not TOTP.activate(user, key).validate_code(code):
        raise Invalid("Incorrect code. Check that the phone's clock is right.", field="code")
    end_sign_ins(user)


def _new_recovery_codes(user: User) -> list[str]:
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()
    return list(RecoveryCodes.activate(user).get_unused_codes())


def _remove(user: User) -> None:
    removed, _ = Authenticator.objects.filter(user=user).delete()
    if not removed:
        raise Conflict(f"{user} does not use two-factor sign-in.")
