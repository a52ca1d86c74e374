"""Checks a delivery and stores it. A job does the rest, as GitHub waits only ten seconds."""

import hashlib
import hmac
import json
from typing import Any
from urllib.parse import parse_qs

from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from agents.github.connecting import require_current
from agents.github.incoming.events import EVENTS, Event
from agents.github.waking import wake
from agents.models import GitHubConnection
from workspaces.access import one
from workspaces.api.parsers import refuse_too_many_values
from workspaces.errors import Forbidden, Invalid, Refusal
from workspaces.locks import lock

FORM = "application/x-www-form-urlencoded"


def receive(
    *, connection: GitHubConnection, name: str, signature: str, content_type: str, body: bytes
) -> str:
    """Returns what became of it: queued, repeated or ignored."""
    _require_signature(connection, signature=signature, body=body)
    try:
        event = _event(connection, name=name, payload=_payload(body, content_type=content_type))
    except Refusal as refusal:
        connection.note_error(f"A delivery was refused. {refusal.message}")
        raise
    with transaction.atomic():
        lock(connection.project)
        one(GitHubConnection.objects.all(), pk=connection.pk)
        shown = name if name in (*EVENTS, "ping") else "another event"
        connection.note(last_delivery_at=timezone.now(), last_event=shown)
        if event is None or not event.is_wanted:
            return "ignored"
        # By its body, since the header with a delivery's id is not signed.
        _, is_new = connection.deliveries.get_or_create(
            digest=hashlib.sha256(name.encode() + body).hexdigest(),
            defaults={"event": name, "payload": event.model_dump(mode="json")},
        )
        wake(connection.pk)
        return "queued" if is_new else "repeated"


def _require_signature(connection: GitHubConnection, *, signature: str, body: bytes) -> None:
    secret = connection.webhook_secret.reveal().encode()
    expected = f"sha256={hmac.new(secret, body, hashlib.sha256).hexdigest()}"
    if not (signature.isascii() and hmac.compare_digest(signature, expected)):
        raise Forbidden(
            "X-Hub-Signature-256 is missing or wrong. Give the webhook the secret from the "
            "project's settings in Watchkeep.",
            code="bad_signature",
        )


def _payload(body: bytes, *, content_type: str) -> dict[str, Any]:
    try:
        text = body.decode()
        if content_type == FORM:
            text = parse_qs(text, max_num_fields=10).get("payload", [""])[0]
        refuse_too_many_values(text.encode())
        payload = json.loads(text)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise Invalid("The body must be a JSON object, or a form with one in `payload`.")
    return payload


def _event(connection: GitHubConnection, *, name: str, payload: dict[str, Any]) -> Event | None:
    require_current(connection)
    home = payload.get("repository")  # an organisation's ping has none
    if isinstance(home, dict) and home.get("id") != connection.repository_id:
        raise Invalid(f"This address is only for {connection}.", code="other_repository")
    try:
        return EVENTS[name].model_validate(payload) if name in EVENTS else None
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise Invalid(f"{field}: It is missing, or not as GitHub sends it.") from None
