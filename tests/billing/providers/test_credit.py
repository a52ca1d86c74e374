from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from billing.models import ProviderKey
from tests.billing.providers.conftest import KEYS, SECRET, cards, openrouter_key
from tests.cast import MADE_UP_KEY

PAGE = "/w/acme/usage/"


def cron(*flags):
    said = StringIO()
    call_command("refresh_providers", *flags, stdout=said, stderr=said)
    return said.getvalue()


@pytest.mark.parametrize(
    ("provider", "shown"),
    [
        ("openrouter", "74.50 USD</strong> left of this key's 100.00"),
        ("deepseek", "110.00 CNY"),
        ("moonshot", "49.59 USD"),
        ("moonshot_cn", "49.59 CNY"),
    ],
)
def test_a_key_that_an_admin_adds_gets_a_card_for_members(cast, post, provider, shown):
    assert post(provider=provider).status_code == 302

    page = cast.reader.read(PAGE)
    assert shown in page
    assert "as of <time" in page
    assert cast.rival.list("/workspaces/rival/providers") == []


def test_an_openrouter_management_key_reads_the_accounts_credit(cast, post, stand_in):
    stand_in.answers["/api/v1/key"] = openrouter_key(is_management_key=True, limit=None)
    post(provider="openrouter")

    assert cards(cast.member)[0]["balances"] == [{"currency": "USD", "left": 57.6, "limit": None}]


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("openrouter", openrouter_key(limit=None, limit_remaining=None)),
        ("openrouter", openrouter_key(limit_remaining=None)),
        ("deepseek", (200, {"is_available": False})),
    ],
)
def test_a_key_that_is_told_nothing_has_no_card_and_its_admin_learns_why(
    cast, post, stand_in, provider, answer
):
    stand_in.answers = dict.fromkeys(stand_in.answers, answer)
    post(provider=provider)

    assert cards(cast.member) == []
    assert "Left with providers" not in cast.member.read(PAGE)
    assert "so it has no card" in cast.admin.read(KEYS)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((429, {}), "fewer requests (HTTP 429)"),
        ((302, {}), "HTTP 302"),
        ((200, b"<html>"), "not as its documentation says"),
        ((200, []), "not as its documentation says"),
        ((200, {"code": 0, "data": {"available_balance": None}}), "not as its documentation"),
        ((200, b'{"code": 0, "data": {"available_balance": NaN}}'), "not as its documentation"),
        ((200, {"code": 5, "data": {"available_balance": 0}}), "could not read the balance"),
    ],
)
def test_a_failed_read_keeps_the_last_reading_with_its_age(cast, post, stand_in, answer, cause):
    post(provider="moonshot")
    good, stand_in.answers["/v1/users/me/balance"] = (
        stand_in.answers["/v1/users/me/balance"],
        answer,
    )

    with time_machine.travel(timezone.now() + timedelta(hours=3)):
        assert "1 could not be read" in cron()
        page = cast.member.read(PAGE)
        assert all(text in page for text in ("49.59 USD", "3 h ago", cause))

        stand_in.answers["/v1/users/me/balance"] = good
        cron()
        assert cards(cast.member)[0]["problem"] == ""


def test_a_provider_that_does_not_answer_is_named(cast, post, stand_in):
    stand_in.shutdown()
    stand_in.server_close()
    post(provider="deepseek")

    assert "could not be reached" in cards(cast.member)[0]["problem"]


def test_a_key_is_never_stored_shown_or_logged_even_if_its_provider_repeats_it(cast, post, caplog):
    caplog.set_level("DEBUG")
    wrong = "sk-mistyped-0123456789"
    post(provider="deepseek", secret=wrong)
    refused = post(provider="deepseek", secret=wrong)
    call_command("dumpdata", "billing", "workspaces", stdout=(dump := StringIO()))

    assert cards(cast.member)[0]["problem"] == "DeepSeek refused the key (HTTP 401)."
    assert "has such a key already" in refused.text
    pages = [refused.text, cast.admin.read(KEYS), cast.admin.read(PAGE)]
    assert not any(wrong in text for text in (*pages, dump.getvalue(), cron(), caplog.text))


def test_a_lost_server_key_is_a_cause_like_any_other(cast, post, settings):
    post(provider="deepseek")
    settings.SECRET_KEY = "another"

    assert "cannot be decrypted" in cron()


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"secret": "sk-with a space"}, "without spaces"),
        ({"name": SECRET}, "cannot be in it"),
        ({"name": MADE_UP_KEY}, "looks like a secret"),
        ({"provider": "other"}, "valid choice"),
    ],
)
def test_a_wrong_key_is_refused(post, fields, error):
    assert error in post(**{"provider": "deepseek"} | fields).text
    assert not ProviderKey.objects.exists()


def test_a_workspace_holds_a_limited_number_of_keys(post, limits):
    limits(provider_keys=1)
    post(provider="deepseek")

    assert "Remove one first" in post(provider="moonshot").text


def test_only_its_workspaces_admin_reads_a_key_again_or_removes_it(cast, post, stand_in):
    post(provider="deepseek")
    key = f"{KEYS}{ProviderKey.objects.get().pk}"
    for url in (KEYS, f"{key}/refresh/", f"{key}/remove/"):
        assert cast.member.pages.post(url).status_code == 403
    assert cast.rival.pages.post(f"{key}/remove/".replace("acme", "rival")).status_code == 404

    post(f"{key}/refresh/")
    post(f"{key}/remove/")
    assert (len(stand_in.asked), cards(cast.member)) == (2, [])


def test_pages_and_a_dry_run_ask_no_provider(cast, post, stand_in):
    post(provider="deepseek")
    cast.member.read(PAGE)

    assert cron("--dry-run") == "acme, DeepSeek\nWould read 1 key.\n"
    assert cron("--workspace", "rival") == "Read 0 keys.\n"
    assert stand_in.asked == ["/user/balance"]
