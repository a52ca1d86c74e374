"""The operator's prices. Usage that is already in the ledger follows them, in the background."""

from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from billing.jobs import reprice_model
from billing.models import Price, Repricing
from workspaces import journal
from workspaces.access import require_system
from workspaces.actor import Actor
from workspaces.validation import save_valid


@transaction.atomic
def set_price(
    *,
    actor: Actor,
    model: str,
    input: Decimal,
    output: Decimal,
    cache_read: Decimal | None = None,
    cache_write: Decimal | None = None,
    cache_write_1h: Decimal | None = None,
) -> Price:
    """Add a model's price, or replace it."""
    require_system(actor)
    price = Price.objects.filter(model=model).first() or Price(model=model)
    price.input, price.output, price.cache_read = input, output, cache_read
    price.cache_write, price.cache_write_1h = cache_write, cache_write_1h
    save_valid(price)
    journal.record(actor, "price.set", price, workspace_id=None)
    _reprice_soon(model)
    return price


@transaction.atomic
def remove_price(*, actor: Actor, price: Price) -> None:
    require_system(actor)
    journal.record(actor, "price.removed", price, workspace_id=None)
    price.delete()
    _reprice_soon(price.model)


def _reprice_soon(model: str) -> None:
    Repricing.objects.update_or_create(model=model, defaults={"due_at": timezone.now()})
    transaction.on_commit(lambda: reprice_model(model), robust=True)
