from argparse import ArgumentParser
from typing import Any

from billing.usage.repricing import reprice
from workspaces.management.base import ActionCommand
from workspaces.models import Project
from workspaces.text.counts import counted


class Command(ActionCommand):
    help = "Estimate again, at today's known prices, all usage whose harness reported no cost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--workspace", metavar="SLUG", help="only this workspace")

    def handle(self, *args: Any, workspace: str | None, **options: Any) -> None:
        projects = Project.objects.filter(workspace__in=self.workspaces(workspace))
        count = sum(map(reprice, projects))
        self.stdout.write(f"Changed the cost of {counted(count, 'line')}.")
