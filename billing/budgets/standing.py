"""How spending stands against a cap. Callers show it to members only."""

from dataclasses import dataclass
from decimal import Decimal

from billing.models import Budget
from billing.totals import Total, month_total
from workspaces.errors import Conflict
from workspaces.models import Project


@dataclass(frozen=True)
class Standing:
    """While the total is incomplete, the percentage is only the least that it can be."""

    cap: Decimal
    total: Total

    @property
    def percent(self) -> int:
        return int((self.total.cost_usd or 0) * 100 // self.cap)

    @property
    def is_spent(self) -> bool:
        return self.percent >= 100


def standing_of(budget: Budget) -> Standing | None:
    """For this month. None when the budget has no cap for a month."""
    if budget.month_usd is None:
        return None
    return Standing(budget.month_usd, month_total(budget.workspace, budget.project))


def run_budget(project: Project) -> Budget | None:
    """The one whose cap applies to the project's runs."""
    return Budget.objects.covering(project).exclude(run_usd=None).first()


def require_month_left(project: Project) -> None:
    """Part of starting a managed run. The refusal has no amount, as non-members get it too."""
    for budget in Budget.objects.covering(project):
        if (standing := standing_of(budget)) and standing.is_spent:
            raise Conflict(
                f"The {'project' if budget.project_id else 'workspace'}'s budget for this month is "
                "spent, so Watchkeep starts no agent. A workspace admin can raise it.",
                code="budget_spent",
            )
