from datetime import timedelta
from typing import Any

from agents.actions.lifecycle import reap_run
from agents.managed.claiming import abandoned_runs, fail_abandoned
from agents.models import Run
from workspaces.actor import SYSTEM
from workspaces.management.cron import CronCommand
from workspaces.text.counts import counted


class Command(CronCommand):
    help = (
        "Fail, as lost, runs that were silent for 30 minutes (a day, if waiting for a person), "
        "and managed runs whose worker died."
    )
    every = timedelta(minutes=5)

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        runs = Run.objects.filter(project__workspace__in=self.workspaces(workspace))
        count = 0
        for run in runs.silent_too_long().select_related("project__workspace"):
            if dry_run or reap_run(actor=SYSTEM, run=run):
                count += 1
                since = f"{run.last_contact_at:%Y-%m-%d %H:%M} UTC"
                self.stdout.write(f"{run.pk} in {run.project}, silent since {since}")
        for run in abandoned_runs().filter(pk__in=runs.values("pk")):
            if dry_run or fail_abandoned(actor=SYSTEM, run=run):
                count += 1
                self.stdout.write(f"{run.pk} in {run.project}, whose worker died")
        verb = "Would end" if dry_run else "Ended"
        self.stdout.write(f"{verb} {counted(count, 'lost run')}.")
