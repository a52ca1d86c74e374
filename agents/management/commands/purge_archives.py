from datetime import timedelta
from typing import Any

from agents.retention.cleanup import clean_up, due_now
from workspaces.actor import SYSTEM
from workspaces.management.cron import CronCommand
from workspaces.text.counts import counted


class Command(CronCommand):
    help = "Archive idle sessions and delete old archives, as each retention policy says."
    every = timedelta(days=1)

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        archive, purge = ("Would archive", "Would purge") if dry_run else ("Archived", "Purged")
        archived = purged = 0
        for space in self.workspaces(workspace):
            done = due_now(space) if dry_run else clean_up(actor=SYSTEM, workspace=space)
            for verb, ids in ((archive, done.archived), (purge, done.purged)):
                for session_id in ids:
                    self.stdout.write(f"{verb} {session_id} in {space.slug}")
            archived, purged = archived + len(done.archived), purged + len(done.purged)
        self.stdout.write(f"{archive} {counted(archived, 'session')}. {purge} {purged}.")
