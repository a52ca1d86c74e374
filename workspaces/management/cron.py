from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.utils import timezone

from workspaces.management.base import ActionCommand
from workspaces.models import CronRun


class CronCommand(ActionCommand):
    """A command for cron. Each can be tried without effect, and on one workspace."""

    every = timedelta(hours=1)  # how often to run it

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="list them and change nothing")
        parser.add_argument("--workspace", metavar="SLUG", help="only this workspace")

    def execute(self, *args: Any, **options: Any) -> str | None:
        """Admins can see when each command last ran, and whether it came to its end."""
        name, started = type(self).__module__.rpartition(".")[2], timezone.now()
        covered = [] if options["dry_run"] else list(self.workspaces(options["workspace"]))
        CronRun.objects.bulk_create(
            [CronRun(workspace=each, command=name, started_at=started) for each in covered],
            update_conflicts=True,
            unique_fields=["workspace", "command"],
            update_fields=["started_at", "finished_at"],
        )
        output = super().execute(*args, **options)
        CronRun.objects.filter(command=name, started_at=started).update(finished_at=timezone.now())
        return output
