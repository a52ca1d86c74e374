from django.conf import settings
from django.db import transaction
from django.db.models import F

from workspaces import journal
from workspaces.access import require_person, require_system, require_user
from workspaces.actor import Actor
from workspaces.errors import Conflict, NotFound
from workspaces.live import broadcast
from workspaces.models import User
from workspaces.validation import apply_changes, save_valid

NO_PASSWORDS = "This server takes no passwords. Sign in with a provider."


def user_named(username: str) -> User:
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        raise NotFound(f"There is no user named {username!r}.")
    return user


@transaction.atomic
def ensure_user(*, actor: Actor, username: str) -> User:
    """The user of that name, made without a password if there is none."""
    require_system(actor)
    user = User.objects.filter(username__iexact=User.normalize_username(username)).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        save_valid(user)
        journal.record(actor, "user.created", user, workspace_id=None)
    return user


@transaction.atomic
def update_user(*, actor: Actor, user: User, is_active: bool, is_superuser: bool) -> None:
    require_system(actor)
    if user == actor.user and not (is_active and is_superuser):
        raise Conflict("You cannot suspend or demote yourself. Another operator can.")
    if changed := apply_changes(user, is_active=is_active, is_superuser=is_superuser):
        now = {name: getattr(user, name) for name in changed}
        journal.record(actor, "user.updated", user, workspace_id=None, **now)
        if is_active:
            broadcast.access_changed(user_id=user.pk)
        else:
            end_sign_ins(user)  # or they would come back with the account


@transaction.atomic
def set_password(*, actor: Actor, password: str) -> None:
    require_person(actor)
    require_passwords()
    user = require_user(actor)
    user.set_password(password)
    user.save(update_fields=["password"])
    journal.record(actor, "user.password_set", user, workspace_id=None)


def require_passwords() -> None:
    if not settings.SIGN_IN.takes_passwords:
        raise Conflict(NO_PASSWORDS)


def end_sign_ins(user: User) -> None:
    """Also those that wait for a code. A page keeps its own by `update_session_auth_hash`."""
    User.objects.filter(pk=user.pk).update(sign_in_round=F("sign_in_round") + 1)
    user.refresh_from_db(fields=["sign_in_round"])
    broadcast.access_changed(user_id=user.pk)
