from typing import Any

from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest

from billing.budgets.actions import remove_budget, set_budget
from billing.budgets.standing import standing_of
from billing.models import Budget
from workspaces.console.audiences import actor_of
from workspaces.console.filters import ByWorkspace
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.templatetags.display import dollars

CAPS = ["run_usd", "month_usd"]


class CapsForm(RowForm):
    class Meta:
        fields = CAPS


class NewBudgetForm(RowForm):
    class Meta:
        fields = ["workspace", "project", *CAPS]

    def clean(self) -> None:
        """The action would replace the other budget, and its constraints name only themselves."""
        scope = {name: self.cleaned_data.get(name) for name in ("workspace", "project")}
        if not self.errors and Budget.objects.filter(**scope).exists():
            self.add_error("project", "There is a budget for that already. Change it in the list.")


@admin.register(Budget, site=console)
class Budgets(WorkspaceRows):
    menu_item = MenuItem(Section.SPEND, 1, "Budgets", "Cap what one run, or a month, may cost.")
    when_empty = "Without a budget, no run is stopped for its cost and no alert is raised."
    add_form, add_label = NewBudgetForm, "Add a budget"
    change_form = CapsForm
    change_form_template = "admin/budget.html"
    delete_label = "Remove the budget"
    list_display = ["applies_to", "for_a_run", "for_a_month"]
    list_filter = [ByWorkspace]
    list_select_related = ["workspace", "project__workspace"]
    ordering = ["workspace__slug", F("project__slug").asc(nulls_first=True)]

    def applies_to(self, budget: Budget) -> str:
        return str(budget.project or f"All of {budget.workspace}")

    def for_a_run(self, budget: Budget) -> str:
        if budget.run_usd:
            return dollars(budget.run_usd)
        return "As the workspace" if budget.project else "No cap"

    def for_a_month(self, budget: Budget) -> str:
        return dollars(budget.month_usd) if budget.month_usd else "No cap"

    def form_context(self, request: HttpRequest, row: Budget | None) -> dict[str, Any]:
        return {"standing": row and standing_of(row)}

    def store(self, request: HttpRequest, row: Budget | None, values: Values) -> None:
        scope: Values = {"workspace": row.workspace, "project": row.project} if row else {}
        set_budget(actor=actor_of(request), **scope, **values)

    def question(self, request: HttpRequest, row: Budget) -> Question:
        return Question(
            title=f"Remove the budget of {row.project or row.workspace}?",
            button="Remove",
            consequences=["Its caps no longer stop a run or raise an alert. Other budgets stay."],
        )

    def remove(self, request: HttpRequest, row: Budget) -> None:
        remove_budget(actor=actor_of(request), budget=row)
