"""What `watchkeep worker` runs."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone
from huey.api import Task
from huey.contrib.djhuey import db_task

from billing.models import Delivery, ProviderKey, Repricing
from billing.providers.refreshing import refresh
from billing.usage.repricing import reprice
from billing.webhooks.sending import attempt
from workspaces.models import Project
from workspaces.overdue import finds_overdue

REPRICING_LEASE = timedelta(minutes=10)


@db_task(priority=1)  # type: ignore[untyped-decorator]
def deliver(delivery_id: UUID) -> None:
    delivery = attempt(delivery_id)
    if delivery and delivery.next_attempt_at:
        deliver.schedule((delivery_id,), delay=delivery.next_attempt_at - timezone.now())


@db_task()  # type: ignore[untyped-decorator]
def read_credit(key_id: int) -> None:
    if key := ProviderKey.objects.filter(pk=key_id).first():
        refresh(key)


@db_task()  # type: ignore[untyped-decorator]
def reprice_model(model: str) -> None:
    """Its row is put off meanwhile. A price that changes again brings it forward, and keeps it."""
    row, until = Repricing.objects.filter(model=model), timezone.now() + REPRICING_LEASE
    row.update(due_at=until)
    for project in Project.objects.all():
        reprice(project, model=model)
    row.filter(due_at=until).delete()


@finds_overdue
def overdue(before: datetime) -> Iterator[Task]:
    for delivery in Delivery.objects.filter(next_attempt_at__lt=before).only("pk"):
        yield deliver.s(delivery.pk)
    for key in ProviderKey.objects.filter(tried_at=None, created_at__lt=before).only("pk"):
        yield read_credit.s(key.pk)
    for repricing in Repricing.objects.filter(due_at__lt=before):
        yield reprice_model.s(repricing.model)
