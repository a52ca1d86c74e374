"""When each cron command last ran, and which never did."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from django.core.management import get_commands, load_command_class
from django.http import HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from workspaces.console.audiences import EITHER, OPERATORS, own_workspaces
from workspaces.console.cells import tag
from workspaces.console.menu import MenuItem, Section
from workspaces.console.site import console
from workspaces.management.cron import CronCommand
from workspaces.models import CronRun, Workspace
from workspaces.text.counts import counted
from workspaces.web.request import Request

APPS = ("workspaces", "billing", "sessions", "memory", "agents")
MENU_ITEM = MenuItem(
    Section.RECORDS, 2, "Scheduled commands", "When each cron command last ran, and which are late."
)


@dataclass(frozen=True)
class Schedule:
    name: str
    command: CronCommand
    last: CronRun | None

    @property
    def every(self) -> str:
        minutes = self.command.every // timedelta(minutes=1)
        units = [(1_440, "day"), (60, "hour"), (1, "minute")]
        size, unit = next((size, unit) for size, unit in units if minutes % size == 0)
        return counted(minutes // size, unit).removeprefix("1 ")

    @property
    def state(self) -> str:
        """It is overdue once it has missed a whole turn."""
        if self.last is None:
            return tag("Never ran", "warning")
        is_finished = self.last.finished_at is not None
        if timezone.now() - self.last.started_at > 2 * self.command.every:
            return tag("Overdue" if is_finished else "Did not finish", "danger")
        return tag("On time", "success") if is_finished else tag("Not finished", "warning")


@console.page("cron/", name="cron", menu_item=MENU_ITEM, audience=EITHER)
@require_safe
def cron(request: Request) -> HttpResponse:
    """The operator, who sets cron up, sees it for every workspace."""
    is_operator = OPERATORS.includes(request.actor)
    workspaces = Workspace.objects.all() if is_operator else own_workspaces(request)
    runs = CronRun.objects.filter(workspace__in=workspaces)
    last = {(run.workspace_id, run.command): run for run in runs}
    tables = {
        workspace: [
            Schedule(name, command, last.get((workspace.pk, name)))
            for name, command in cron_commands().items()
        ]
        for workspace in workspaces
    }
    return console.render(request, "admin/cron.html", title=MENU_ITEM.title, tables=tables)


@cache
def cron_commands() -> dict[str, CronCommand]:
    ours = sorted((name, app) for name, app in get_commands().items() if app in APPS)
    loaded = {name: load_command_class(app, name) for name, app in ours}
    return {name: command for name, command in loaded.items() if isinstance(command, CronCommand)}
