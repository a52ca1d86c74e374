from typing import Any

from billing.models import ProviderKey
from billing.providers.refreshing import refresh
from workspaces.management.cron import CronCommand
from workspaces.text.counts import counted


class Command(CronCommand):
    help = "Ask providers how much credit each stored key has left."

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        keys = ProviderKey.objects.filter(workspace__in=self.workspaces(workspace))
        count = failed = 0
        for key in keys.select_related("workspace"):
            if not dry_run and (problem := refresh(key)):
                failed += 1
                self.stderr.write(f"{key.workspace.slug}, {key}: {problem}")
            else:
                count += 1
                self.stdout.write(f"{key.workspace.slug}, {key}")
        verb = "Would read" if dry_run else "Read"
        failures = f" {failed} could not be read." if failed else ""
        self.stdout.write(f"{verb} {counted(count, 'key')}.{failures}")
