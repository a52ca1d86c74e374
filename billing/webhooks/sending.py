"""Tries a delivery. Its row says when it is due, so a job that is lost or doubled does no harm."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from billing.models import Delivery, DeliveryState
from billing.webhooks.signing import signed_headers
from workspaces import outbound
from workspaces.encryption import Unreadable

TEST_EVENT = "webhook.test"
WAITS = [timedelta(seconds=seconds) for seconds in (5, 60, 300, 1_800, 7_200, 18_000, 57_600)]
LONGEST_WAIT = timedelta(days=1)


class _Outcome(NamedTuple):
    state: DeliveryState
    result: str
    retry_after: timedelta = timedelta()


def attempt(delivery_id: UUID) -> Delivery | None:
    """The delivery as it is afterwards. None when it is not due, or someone else is sending it."""
    if (delivery := _claim(delivery_id)) is None:
        return None
    state, result, retry_after = _post(delivery)
    waits = [] if delivery.event == TEST_EVENT else WAITS[delivery.attempts - 1 :]
    if state == DeliveryState.PENDING and waits:
        delivery.next_attempt_at = timezone.now() + max(waits[0], retry_after)
    else:
        delivery.next_attempt_at = None
        state = DeliveryState.FAILED if state == DeliveryState.PENDING else state
    delivery.state, delivery.result = state, result
    Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts).update(
        state=state, result=result, next_attempt_at=delivery.next_attempt_at
    )
    return delivery


def _claim(delivery_id: UUID) -> Delivery | None:
    """Putting it off keeps others away, and makes it due again should this process die."""
    row, now = Delivery.objects.filter(pk=delivery_id), timezone.now()
    lease = timedelta(seconds=settings.LIMITS.outbound_seconds + 60)
    is_claimed = row.due().update(
        attempts=F("attempts") + 1, result="", last_attempt_at=now, next_attempt_at=now + lease
    )
    return row.select_related("webhook").first() if is_claimed else None


def _post(delivery: Delivery) -> _Outcome:
    webhook, body = delivery.webhook, delivery.body.encode()
    try:
        url, secret = webhook.url.reveal(), webhook.signing_secret.reveal()
        headers = {"Content-Type": "application/json"} | signed_headers(
            secret=secret, message_id=str(delivery.pk), body=body, at=timezone.now()
        )
        reply = outbound.call(method="POST", url=url, headers=headers, body=body)
    except (outbound.Unreachable, Unreadable) as error:
        return _Outcome(DeliveryState.PENDING, str(error))

    result = f"{webhook.host} answered {reply.status}{_reason(reply, url=url)}."
    if 200 <= reply.status < 300:
        return _Outcome(DeliveryState.DELIVERED, result)
    if reply.status == HTTPStatus.GONE:
        return _Outcome(DeliveryState.FAILED, f"{result} The address is gone: set a new one.")
    if 300 <= reply.status < 400:
        result += " Redirects are not followed: set the address that it leads to."
    return _Outcome(
        DeliveryState.PENDING, result, _asked_wait(reply.headers.get("retry-after", ""))
    )


def _reason(reply: outbound.Reply, *, url: str) -> str:
    """Slack names its cause, as in channel_not_found. Any other body may echo the address."""
    said = reply.body.decode(errors="replace").strip()
    is_a_code = len(said) <= 50 and re.fullmatch(r"[a-z]+(_[a-z]+)+", said)
    return f" ({said})" if is_a_code and said not in url else ""


def _asked_wait(header: str) -> timedelta:
    """Retry-After is a number of seconds, or a date."""
    try:
        if header.strip().isdecimal():
            return timedelta(seconds=min(int(header), LONGEST_WAIT.total_seconds()))
        moment: datetime = parsedate_to_datetime(header)
        return min(moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now(), LONGEST_WAIT)
    except (ValueError, OverflowError):
        return timedelta()
