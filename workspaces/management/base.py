from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import QuerySet

from workspaces.errors import Refusal
from workspaces.models import Workspace


class ActionCommand(BaseCommand):
    """A thin caller of actions. A refusal ends it with its message, and no traceback."""

    requires_system_checks = []  # they would import every view

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal

    def workspaces(self, slug: str | None) -> QuerySet[Workspace]:
        """The one that `--workspace` names, or else all."""
        found = Workspace.objects.filter(slug=slug) if slug else Workspace.objects.all()
        if slug and not found.exists():
            raise CommandError(f"There is no workspace {slug!r}.")
        return found
