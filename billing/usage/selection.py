"""Which usage someone asks for, and may see. The page, its export and the API all start here."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from billing.models import Span, UsageSum
from billing.usage.periods import DEFAULT, Period, period_named
from workspaces.access import require_workspace_role
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.paging import LARGEST_NUMBER
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import chosen


class Dimension(NamedTuple):
    label: str
    column: str  # the same in the ledger and in its sums
    blank: str = ""


DIMENSIONS = {
    "project": Dimension("Project", "project__slug"),
    "person": Dimension("Person", "user__username", "Deleted account"),
    "agent": Dimension("Agent", "agent__name", "No agent"),
    "model": Dimension("Model", "model", "Model not named"),
    "pull_request": Dimension("Pull request", "pull_request"),
}


class SelectionForm(forms.Form):
    period = forms.CharField(
        required=False, help_text="7d, 30d (the default), 12m, a month as 2026-03, or a year."
    )
    by = forms.ChoiceField(
        choices=[(name, name) for name in DIMENSIONS],
        required=False,
        help_text=f"One of {', '.join(DIMENSIONS)}. The first is the default.",
    )
    project = forms.CharField(required=False, help_text="A short name.")
    person = forms.CharField(required=False, help_text="A username.")
    agent = forms.CharField(required=False, help_text="A name.")
    model = forms.CharField(required=False, help_text="As it was reported.")
    pull_request = forms.IntegerField(
        required=False, min_value=1, max_value=LARGEST_NUMBER, help_text="A number."
    )


@dataclass(frozen=True, kw_only=True)
class Selection:
    projects: list[int]  # all that the viewer may read
    period: Period
    by: str
    filters: dict[str, Any]

    def matching(self) -> Q:
        columns = {DIMENSIONS[name].column: value for name, value in self.filters.items()}
        return Q(project__in=self.projects, **columns)

    def sums(self, *, by_pull_request: bool = False) -> QuerySet[UsageSum]:
        has_number = by_pull_request or "pull_request" in self.filters
        return UsageSum.objects.filter(
            self.matching(),
            Q(pull_request__gt=0) if has_number else Q(pull_request=None),
            span=self.period.span,
            start__range=(self.period.first, self.period.last),
        )

    def months(self) -> set[date]:
        """Those in which the viewer's projects used anything."""
        sums = UsageSum.objects.filter(
            project__in=self.projects, span=Span.MONTH, pull_request=None
        )
        return set(sums.values_list("start", flat=True).distinct())


def select_usage(actor: Actor, workspace: Workspace, query: QueryDict) -> Selection:
    """Private sessions count. The ledger does not say what they were about."""
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    asked = chosen(SelectionForm(query))
    projects = Project.objects.visible_to(actor).filter(workspace=workspace)
    return Selection(
        projects=list(projects.values_list("pk", flat=True)),
        period=period_named(asked["period"] or DEFAULT),
        by=asked["by"] or "project",
        filters={name: asked[name] for name in DIMENSIONS if asked[name]},
    )
