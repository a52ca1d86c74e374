"""A workspace's admins set its webhook."""

from django.db import transaction
from django.utils import timezone

from billing.models import Delivery, Webhook
from billing.webhooks import slack
from billing.webhooks.outbox import queue, send_soon
from billing.webhooks.sending import TEST_EVENT
from billing.webhooks.signing import new_signing_secret
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.encryption import Secret
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock
from workspaces.models import Workspace
from workspaces.outbound import Unreachable, parse_url

LONGEST_URL = 2_000


@transaction.atomic
def set_webhook(*, actor: Actor, workspace: Workspace, url: str) -> tuple[Webhook, str | None]:
    """Also returns the signing secret, when it is a new one. Show it once."""
    require_workspace_admin(actor, workspace)
    url = url.strip()
    host = _host_of(url)
    lock(workspace)
    webhook = Webhook.objects.filter(workspace=workspace).first() or Webhook(workspace=workspace)
    secret = None
    if webhook.pk is None or not webhook.signing_secret.is_readable:
        secret = new_signing_secret()
        webhook.signing_secret = Secret.of(secret)
    webhook.url, webhook.host = Secret.of(url), host
    webhook.save()
    journal.record(actor, "webhook.set", webhook, workspace_id=workspace.pk)
    # What the old address turned down need not wait for its next turn.
    waiting = webhook.deliveries.filter(next_attempt_at__gt=timezone.now()).exclude(result="")
    for delivery_id in waiting.values_list("pk", flat=True):
        send_soon(delivery_id)
    waiting.update(next_attempt_at=timezone.now())
    return webhook, secret


@transaction.atomic
def rotate_signing_secret(*, actor: Actor, workspace: Workspace) -> str:
    webhook = _locked(actor, workspace)
    secret = new_signing_secret()
    webhook.signing_secret = Secret.of(secret)
    webhook.save(update_fields=["signing_secret"])
    journal.record(actor, "webhook.secret_rotated", webhook, workspace_id=workspace.pk)
    return secret


@transaction.atomic
def remove_webhook(*, actor: Actor, workspace: Workspace) -> None:
    """Its deliveries go with it, sent or not."""
    webhook = _locked(actor, workspace)
    journal.record(actor, "webhook.removed", webhook, workspace_id=workspace.pk)
    webhook.delete()


@transaction.atomic
def send_test(*, actor: Actor, workspace: Workspace) -> Delivery:
    """It goes the way of every delivery, so it tests the worker too. It is tried once."""
    webhook = _locked(actor, workspace)
    journal.record(actor, "webhook.tested", webhook, workspace_id=workspace.pk)
    text = f"This is a test. Alerts of {slack.plain(workspace.name)} will arrive here."
    return queue(webhook, event=TEST_EVENT, text=text, data={})


def _locked(actor: Actor, workspace: Workspace) -> Webhook:
    require_workspace_admin(actor, workspace)
    lock(workspace)
    if webhook := Webhook.objects.filter(workspace=workspace).first():
        return webhook
    raise Conflict("This workspace has no webhook. Set its address first.")


def _host_of(url: str) -> str:
    if len(url) > LONGEST_URL:
        raise Invalid(f"The address is too long. The limit is {LONGEST_URL:,}.", field="url")
    try:
        return parse_url(url).host
    except Unreachable as error:
        raise Invalid(str(error), field="url") from None
