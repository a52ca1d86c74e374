"""The receiver is on loopback. Slack itself is never called."""

import base64
import hashlib
import hmac
import io
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from django.core import serializers
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone
from django.utils.http import http_date

from agents.actions.lifecycle import stop_run
from agents.models import Run
from billing.models import Delivery, Webhook
from billing.webhooks import sending, slack
from billing.webhooks.actions import remove_webhook, rotate_signing_secret, send_test, set_webhook
from billing.webhooks.signing import signed_headers
from tests.billing.budgets.spending import cap, cost
from tests.receiver import SECRET_PATH, receiving
from tests.server import TEAM, eventually, installation
from workspaces.errors import Conflict, Forbidden, Invalid
from workspaces.models import JournalEntry


@pytest.fixture
def as_admin(cast):
    return {"actor": cast.admin.actor, "workspace": cast.acme}


@pytest.fixture
def receiver(as_admin, settings):
    settings.ALLOW_LOCAL_REMOTES = True
    with receiving() as server:
        _, server.secret = set_webhook(**as_admin, url=server.url)
        yield server


def cron(*arguments):
    output = io.StringIO()
    call_command("send_alerts", *arguments, stdout=output)
    return output.getvalue()


def stop(cast, **fields):
    run = cast.member.start(**fields)
    cast.member.post(f"{run.path}/stop")
    return run


def is_signed(request, secret):
    headers = request.headers
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + request.body
    digest = hmac.new(base64.b64decode(secret[6:]), signed, hashlib.sha256).digest()
    return headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()


def test_the_signature_is_that_of_the_standards_own_example():
    headers = signed_headers(
        secret="whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
        message_id="msg_p5jXN8AQM9LWM0D4loKWxJek",
        body=b'{"test": 2432232314}',
        at=datetime.fromisoformat("2021-02-25T15:02:10Z"),
    )
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_alerts_and_needs_you_arrive_signed_and_quote_no_session(cast, receiver):
    cap(cast, run=4, month=10)
    run = cast.member.start(prompt="Marker prompt", pull_request=7)
    run.report(usage=cost(5), title="Marker title", steps=["Marker step"])
    assert "Would try 3 deliveries" in cron("--dry-run")
    assert "Tried 3 deliveries" in cron()
    assert "Tried 0 deliveries" in cron()

    month, of_run, needs_you = receiver.messages
    assert (month["type"], month["data"]["percent"]) == ("budget.month", 50)
    assert "$5.00 of $10.00" in month["text"]
    assert (of_run["type"], of_run["data"]["run"]) == ("budget.run", run["id"])
    assert (needs_you["type"], needs_you["data"]["over_budget"]) == ("needs_you", True)
    assert "member's run in acme/web, on pull request 7, reached its budget" in needs_you["text"]
    assert all(is_signed(request, receiver.secret) for request in receiver.requests)
    assert "Marker" not in str(list(Delivery.objects.values()))


def test_of_a_private_session_it_hears_only_that_its_owner_is_needed(cast, receiver):
    cap(cast, run=10)
    run = cast.member.start(private=True, pull_request=7)
    run.report(usage=cost(8))
    run.report(usage=cost(2))
    cron()
    [message] = receiver.messages
    assert message["text"].startswith("Something private needs member. <")
    assert message["data"].pop("url").endswith("/w/acme/needs-you/")
    assert message["data"] == {"workspace": "acme", "user": "member", "private": True}


def test_a_name_can_neither_mention_nor_link():
    text = slack.plain("<!channel> <https://a.test|b> & @here #general\nwww.a.test v1.2")
    assert not re.search(r"[<>\n]|[@#]\w|://|\.[a-z]", text)
    assert text.replace("\u2060", "").endswith("&gt; &amp; @here #general www.a.test v1.2")


def test_a_cause_that_is_rolled_back_leaves_no_delivery(cast, receiver):
    cast.member.start()
    with transaction.atomic():
        stop_run(actor=cast.member.actor, run=Run.objects.get())
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert Delivery.objects.count() == 0


def test_a_delivery_is_retried_ever_later_under_one_id_then_given_up(cast, receiver, time_machine):
    stop(cast)
    time_machine.move_to(timezone.now(), tick=False)
    for wait in [*sending.WAITS, None]:
        receiver.will_answer(500, body=SECRET_PATH.encode())
        cron()
        cron()
        assert Delivery.objects.get().next_attempt_at == (wait and timezone.now() + wait)
        time_machine.shift(wait or 0)
    delivery = Delivery.objects.get()
    assert (delivery.state, delivery.result) == ("failed", "127.0.0.1 answered 500.")
    sent = [(request.headers["webhook-id"], request.body) for request in receiver.requests]
    assert sent == [(str(delivery.pk), delivery.body.encode())] * 8

    time_machine.shift(timedelta(days=31))
    cron()
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("90", 90), (http_date(2e9 + 600), 600), ("9" * 40, 86_400), ("soon", 5), ("-3", 5)],
)
def test_retry_after_is_heeded_within_reason(cast, receiver, time_machine, header, seconds):
    stop(cast)
    time_machine.move_to(2e9, tick=False)
    receiver.will_answer(429, {"Retry-After": header})
    cron()
    assert Delivery.objects.get().next_attempt_at == timezone.now() + timedelta(seconds=seconds)


def test_an_address_that_is_gone_and_a_test_are_tried_once(cast, receiver, as_admin):
    stop(cast)
    send_test(**as_admin)
    receiver.will_answer(410)
    receiver.will_answer(302, {"Location": receiver.url})
    cron()
    test, gone = Delivery.objects.filter(state="failed")
    assert ("set a new one" in gone.result, "not followed" in test.result) == (True, True)


def test_slacks_word_for_a_refusal_is_shown_unless_it_is_in_the_address(receiver, as_admin):
    set_webhook(**as_admin, url=f"{receiver.url}/secret_word")
    for body, shown in [(b"channel_not_found", " (channel_not_found)"), (b"secret_word", "")]:
        delivery = send_test(**as_admin)
        receiver.will_answer(404, body=body)
        assert sending.attempt(delivery.pk).result == f"127.0.0.1 answered 404{shown}."


def test_a_delivery_whose_sender_died_is_sent_later(cast, receiver, time_machine, monkeypatch):
    def die(**request):
        raise SystemExit

    stop(cast)
    with monkeypatch.context() as patch:
        patch.setattr(sending.outbound, "call", die)
        with pytest.raises(SystemExit):
            cron()
    assert "Tried 0" in cron()
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert "needs_you (delivered)" in cron()


def test_the_address_and_the_secret_are_stored_encrypted(receiver):
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM billing_webhook")
        stored = str(cursor.fetchall())
    dump = serializers.serialize("json", Webhook.objects.all())
    for text in (stored, dump, str(list(JournalEntry.objects.values()))):
        assert SECRET_PATH not in text
        assert receiver.secret not in text
    next(serializers.deserialize("json", dump)).save()
    assert Webhook.objects.get().url.reveal() == receiver.url
    with pytest.raises(TypeError, match=r"Secret\.of"):
        Webhook.objects.update(url=receiver.url)


def test_a_lost_key_is_explained_and_mended_by_setting_the_address_again(
    cast, receiver, as_admin, settings
):
    stop(cast)
    settings.SECRET_KEY = "another key"
    assert "cannot be decrypted" in cron()
    _, secret = set_webhook(**as_admin, url=receiver.url)
    cron()
    assert is_signed(receiver.requests[0], secret)


def test_the_secret_changes_only_when_it_is_rotated(receiver, as_admin):
    assert set_webhook(**as_admin, url=receiver.url)[1] is None
    secret = rotate_signing_secret(**as_admin)
    send_test(**as_admin)
    cron()
    [request] = receiver.requests
    assert (is_signed(request, secret), is_signed(request, receiver.secret)) == (True, False)


def test_only_an_admin_manages_the_webhook(cast, receiver, as_admin):
    for person in (cast.member, cast.outsider, cast.rival):
        with pytest.raises(Forbidden):
            set_webhook(actor=person.actor, workspace=cast.acme, url=receiver.url)
        for action in (send_test, rotate_signing_secret, remove_webhook):
            with pytest.raises(Forbidden):
                action(actor=person.actor, workspace=cast.acme)
    remove_webhook(**as_admin)
    with pytest.raises(Conflict, match="has no webhook"):
        send_test(**as_admin)


def test_a_local_address_is_refused_when_it_is_set_and_when_it_is_used(
    receiver, as_admin, settings
):
    settings.ALLOW_LOCAL_REMOTES = False
    with pytest.raises(Invalid, match="private or local"):
        set_webhook(**as_admin, url=receiver.url)
    send_test(**as_admin)
    assert ("private or local" in cron(), receiver.requests) == (True, [])


SET_UP = """
from billing.budgets.actions import set_budget
from billing.webhooks.actions import set_webhook
from workspaces.actor import SYSTEM
acme = Workspace.objects.get()
set_budget(actor=SYSTEM, workspace=acme, run_usd=10, month_usd=None)
print(set_webhook(actor=SYSTEM, workspace=acme, url={url!r})[1])
"""


def test_a_real_servers_worker_sends_and_retries_across_a_restart(tmp_path):
    with receiving() as receiver, installation(tmp_path) as server:
        server.environment |= {"WATCHKEEP_ALLOW_LOCAL_REMOTES": "1", "REDIS_URL": ""}
        server.serve()
        tokens, _ = server.provision(TEAM)
        secret = server.command("shell", "-c", SET_UP.format(url=receiver.url)).stdout.split()[-1]
        receiver.will_answer(503)
        server.api(tokens["dev"]).start().report(usage=cost(8))
        eventually(lambda: receiver.requests)
        eventually(lambda: is_scheduled(tmp_path / "data" / "jobs.sqlite3"))
        server.stop()
        logged = server.log.read_text()
        server.serve()
        eventually(lambda: len(receiver.requests) == 2)
        first, second = receiver.messages
        assert (first, first["type"]) == (second, "budget.run")
        assert is_signed(receiver.requests[1], secret)
        assert SECRET_PATH not in logged + server.log.read_text()


def is_scheduled(queue):
    with closing(sqlite3.connect(queue)) as jobs:
        return jobs.execute("SELECT count(*) FROM schedule").fetchone()[0]
