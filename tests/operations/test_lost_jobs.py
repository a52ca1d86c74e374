from agents.managed.queue import RUNS, wake_workers
from billing import jobs
from billing.actions.prices import remove_price, set_price
from billing.actions.providers import add_provider_key
from billing.models import Repricing
from tests.jobs import found_again
from workspaces.actor import SYSTEM

reprice = jobs.reprice_model.func.__wrapped__  # on the test's own connection


def test_a_price_that_was_set_or_removed_is_followed(cast):
    price = set_price(actor=SYSTEM, model="homemade", input=1, output=1)
    assert found_again(minutes=0) == []
    assert found_again(minutes=1) == [("reprice_model", "homemade")]
    reprice("homemade")
    assert found_again(minutes=60) == []

    remove_price(actor=SYSTEM, price=price)
    assert found_again(minutes=1) == [("reprice_model", "homemade")]


def test_a_price_that_changes_while_it_is_being_followed_is_followed_again(cast, monkeypatch):
    def change(*args, **kwargs):
        set_price(actor=SYSTEM, model="homemade", input=2, output=2)

    change()
    monkeypatch.setattr(jobs, "reprice", change)
    reprice("homemade")
    assert Repricing.objects.get().model == "homemade"


def test_a_new_provider_key_is_read(cast):
    key = add_provider_key(
        actor=cast.admin.actor, workspace=cast.acme, provider="openrouter", secret="made-up-key"
    )
    assert found_again(minutes=1) == [("read_credit", key.pk)]


def test_entries_that_wait_are_indexed(cast):
    cast.member.record(entries=[{"kind": "message", "text": "walrus " * 5_000}])
    assert found_again(minutes=1) == [("index_waiting",)]


def test_a_queue_that_fails_does_not_fail_the_write(transactional_db, monkeypatch, caplog):
    monkeypatch.setattr(RUNS, "enqueue", lambda job: 1 / 0)
    wake_workers()
    assert "division by zero" in caplog.text
