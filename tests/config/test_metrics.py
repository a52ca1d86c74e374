from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agents.models import Run
from billing.models import Delivery, Webhook
from tests.cast import WEB
from workspaces.encryption import Secret

TOKEN = "sixteen-or-more-characters"
MEMORY = "/api/v1/repos/<str:workspace>/<str:project>/memory"


@pytest.fixture(autouse=True)
def token(settings):
    settings.METRICS_TOKEN = TOKEN


def ask(authorization=f"Bearer {TOKEN}"):
    return Client().get("/metrics", headers={"Authorization": authorization, "Host": "10.0.0.7"})


def scrape():
    """Each value by its name, less the prefix, and its labels' values."""
    families = text_string_to_metric_families(ask().text)
    return {
        " ".join([sample.name.removeprefix("watchkeep_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_without_a_token_there_are_no_metrics(settings):
    settings.METRICS_TOKEN = ""

    assert [ask(each).status_code for each in ("", "Bearer ", f"Bearer {TOKEN}")] == [404] * 3


def test_only_the_token_opens_them(cast):
    wrong = ("", "Bearer ", f"Basic {TOKEN}", f"Bearer {TOKEN}é", f"Bearer {cast.admin.token}")

    assert {ask(each).status_code for each in wrong} == {401}
    assert cast.admin.pages.get("/metrics").status_code == 401
    assert ask().status_code == 200


def test_requests_are_counted_and_timed_by_route(cast):
    before = scrape()
    for project in ("docs", "docs", "web"):
        Client().get(f"/api/v1/repos/acme/{project}/memory")
    after = scrape()

    def more(name):
        return after[name] - before.get(name, 0)

    assert more(f"requests_total GET {MEMORY} 200") == 2
    assert more(f"requests_total GET {MEMORY} 404") == 1
    assert more(f"request_duration_seconds_count {MEMORY}") == 3
    assert more(f"request_duration_seconds_sum {MEMORY}") > 0


def test_no_caller_can_add_a_series_or_a_name(cast):
    def visit(word):
        Client().generic(word.upper(), f"/api/{word}")
        Client().get(f"/join/{word}/")
        Client().get(f"/api/v1/repos/acme/{word}/memory?q={word}")
        scrape()
        return scrape().keys()

    assert visit("apples") == visit("pears")
    assert not any(word in ask().text.lower() for word in ("acme", "apples"))


def test_runs_are_counted_by_status(cast):
    cast.member.start()
    cast.member.start().report(status="failed")
    old, queued = cast.member.start(), cast.member.start()
    old.report(status="done")
    long_ago = timezone.now() - timedelta(hours=2)
    Run.objects.filter(pk=old["id"]).update(ended_at=long_ago)
    Run.objects.filter(pk=queued["id"]).update(
        origin="managed", status="starting", started_at=long_ago
    )

    found = scrape()

    assert found["runs_under_way starting"] + found["runs_under_way running"] == 2
    assert (found["runs_ended_last_hour failed"], found["runs_ended_last_hour done"]) == (1, 0)
    assert found["runs_queued"] == 1
    assert found["runs_queued_oldest_seconds"] == pytest.approx(7200, abs=60)


def test_what_waits_is_counted(cast):
    cast.member.record(WEB, entries=[{"kind": "message", "text": "word " * 3000}] * 3)
    secret = Secret.of("made up")
    webhook = Webhook.objects.create(workspace=cast.acme, url=secret, signing_secret=secret)
    for delay in (timedelta(0), timedelta(hours=1)):
        Delivery.objects.create(webhook=webhook, next_attempt_at=timezone.now() + delay)

    found = scrape()

    assert (found["entries_unindexed"], found["webhook_deliveries_due"]) == (3, 1)


def test_a_cron_command_that_fails_shows(cast, monkeypatch):
    call_command("purge_archives")
    monkeypatch.setattr("agents.management.commands.reap_runs.abandoned_runs", None)
    with pytest.raises(TypeError):
        call_command("reap_runs")

    found = scrape()

    assert (found["cron_unfinished purge_archives"], found["cron_unfinished reap_runs"]) == (0, 1)
    started = found["cron_started_timestamp_seconds reap_runs"]
    assert started == pytest.approx(timezone.now().timestamp(), abs=60)


def test_a_scrape_makes_few_queries_and_knows_the_pool(cast, django_assert_num_queries):
    with django_assert_num_queries(6):
        found = scrape()

    assert found["database_up"] == 1
    assert ("database_pool_connections" in found) == (connection.vendor == "postgresql")


def test_without_the_database_the_rest_is_still_told(db):
    def refuse(*query):
        raise OperationalError("gone")

    scrape()
    with connection.execute_wrapper(refuse):
        found = scrape()

    assert found["database_up"] == 0
    assert "runs_queued" not in found
    assert found["requests_total GET /metrics 200"] > 0
