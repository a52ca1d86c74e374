from datetime import timedelta
from typing import Any

from agents.github.connecting import queue_sync
from agents.models import GitHubConnection
from workspaces.actor import SYSTEM
from workspaces.management.cron import CronCommand
from workspaces.text.counts import counted


class Command(CronCommand):
    help = "Have the worker catch up on what GitHub's webhooks failed to deliver."
    every = timedelta(minutes=15)

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        connections = GitHubConnection.objects.current().filter(
            project__workspace__in=self.workspaces(workspace)
        )
        for connection in connections:
            if not dry_run:
                queue_sync(actor=SYSTEM, project=connection.project)
            self.stdout.write(f"{connection.project}: {connection}")
        verb, count = "Would queue" if dry_run else "Queued", len(connections)
        self.stdout.write(f"{verb} {counted(count, 'project')}.")
