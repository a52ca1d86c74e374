from datetime import timedelta
from typing import Any

from django.utils import timezone

from billing.budgets.alerts import review_months
from billing.models import Delivery
from billing.webhooks.sending import attempt
from workspaces.actor import SYSTEM
from workspaces.management.cron import CronCommand
from workspaces.text.counts import counted

KEPT_FOR = timedelta(days=30)


class Command(CronCommand):
    help = "Check each month's budget, and send the webhook deliveries that no worker has sent."
    every = timedelta(minutes=5)

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        covered = self.workspaces(workspace)
        deliveries = Delivery.objects.filter(webhook__workspace__in=covered)
        if not dry_run:
            for each in covered.filter(budgets__month_usd__isnull=False).distinct():
                review_months(actor=SYSTEM, workspace=each)
            settled = deliveries.filter(next_attempt_at=None)
            settled.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        count = 0
        for due in deliveries.due().select_related("webhook__workspace").order_by("created_at"):
            if tried := due if dry_run else attempt(due.pk):
                count += 1
                self.stdout.write(f"{tried} in {due.webhook.workspace.slug}. {tried.result}")
        verb = "Would try" if dry_run else "Tried"
        self.stdout.write(f"{verb} {counted(count, 'delivery', 'deliveries')}.")
