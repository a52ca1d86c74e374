from dataclasses import asdict
from typing import Any

from memory.repository.actions import read_remote
from memory.repository.reading.report import in_a_line
from workspaces.actor import SYSTEM
from workspaces.errors import Refusal
from workspaces.management.cron import CronCommand
from workspaces.models import Project
from workspaces.text.counts import counted


class Command(CronCommand):
    help = "Read each project's default branch from its remote, and check its memory against it."

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        spaces = self.workspaces(workspace).filter(memory_on=True)
        projects = Project.objects.filter(workspace__in=spaces).exclude(remote="")
        found = list(projects.select_related("workspace").order_by("workspace__slug", "slug"))
        if dry_run:
            for project in found:
                self.stdout.write(f"{project}: {project.remote}")
        count = len(found) if dry_run else sum(map(self._read, found))
        verb = "Would read" if dry_run else "Read"
        failed = f" {len(found) - count} could not be read." if count < len(found) else ""
        self.stdout.write(f"{verb} {counted(count, 'repository', 'repositories')}.{failed}")

    def _read(self, project: Project) -> bool:
        try:
            outcome = read_remote(actor=SYSTEM, project=project)
        except Refusal as refusal:
            self.stderr.write(f"{project}: {refusal.message}")
            return False
        self.stdout.write(f"{project}: {in_a_line(asdict(outcome))}")
        for skipped in outcome.skipped:
            self.stdout.write(f"  Skipped {skipped}")
        return True
