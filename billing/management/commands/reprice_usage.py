from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from billing.usage.repricing import reprice
from workspaces.models import Project, Workspace


class Command(BaseCommand):
    help = "Estimate again, at today's known prices, all usage whose harness reported no cost."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--workspace", metavar="SLUG", help="only this workspace")

    def handle(self, *args: Any, workspace: str | None, **options: Any) -> None:
        projects = Project.objects.all()
        if workspace:
            if not Workspace.objects.filter(slug=workspace).exists():
                raise CommandError(f"There is no workspace {workspace!r}.")
            projects = projects.filter(workspace__slug=workspace)
        count = sum(map(reprice, projects))
        self.stdout.write(f"Changed the cost of {count:,} {'line' if count == 1 else 'lines'}.")
