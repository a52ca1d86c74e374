"""Providers' keys, which admins add, and subscriptions' quotas, which runs report."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from billing.jobs import read_credit
from billing.models import ProviderKey, Quota
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.encryption import Secret
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import User, Workspace
from workspaces.validation import refuse_secrets, save_valid


@transaction.atomic
def add_provider_key(
    *, actor: Actor, workspace: Workspace, provider: str, secret: str, name: str = ""
) -> ProviderKey:
    require_workspace_admin(actor, workspace)
    secret, name = secret.strip(), name.strip()
    if not re.fullmatch(r"[!-~]{8,500}", secret):
        raise Invalid("A key has 8 to 500 characters, without spaces or accents.", field="secret")
    if secret in name:
        raise Invalid("Members see the name, so the key cannot be in it.", field="name")
    refuse_secrets(name, field="name")
    lock(workspace)
    if workspace.provider_keys.count() >= (most := settings.LIMITS.provider_keys):
        raise Conflict(f"A workspace holds {most} provider keys. Remove one first.", code="full")
    key = ProviderKey(workspace=workspace, provider=provider, name=name, secret=Secret.of(secret))
    save_valid(key)
    journal.record(actor, "provider_key.added", key, workspace_id=workspace.pk, provider=provider)
    transaction.on_commit(lambda: read_credit(key.pk), robust=True)
    return key


def refresh_provider_key(*, actor: Actor, key: ProviderKey) -> None:
    require_workspace_admin(actor, key.workspace)
    transaction.on_commit(lambda: read_credit(key.pk), robust=True)


@transaction.atomic
def remove_provider_key(*, actor: Actor, key: ProviderKey) -> None:
    require_workspace_admin(actor, key.workspace)
    journal.record(
        actor, "provider_key.removed", key, workspace_id=key.workspace_id, provider=key.provider
    )
    key.delete()


def record_quota(
    *,
    workspace_id: int,
    user: User,
    vendor: str,
    windows: Sequence[dict[str, Any]],
    at: datetime | None = None,
) -> None:
    """Part of a report. The newest reading wins, in whatever order they come."""
    if not user.memberships.filter(workspace=workspace_id).exists():
        return
    now = timezone.now()
    reading = {"windows": list(windows), "read_at": min(at or now, now)}
    whose = {"workspace_id": workspace_id, "user": user, "vendor": vendor}
    quota, is_new = Quota.objects.get_or_create(**whose, defaults=reading)
    if not is_new:
        Quota.objects.filter(pk=quota.pk, read_at__lte=reading["read_at"]).update(**reading)
