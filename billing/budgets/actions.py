"""A workspace's admins set its budgets."""

from decimal import Decimal

from django.db import transaction

from billing.budgets.alerts import judge_month
from billing.models import Budget
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Project, Workspace
from workspaces.validation import refuse_other_workspace, save_valid


@transaction.atomic
def set_budget(
    *,
    actor: Actor,
    workspace: Workspace,
    project: Project | None = None,
    run_usd: Decimal | None,
    month_usd: Decimal | None,
) -> Budget:
    """Makes or replaces the workspace's budget, or the project's."""
    require_workspace_admin(actor, workspace)
    refuse_other_workspace(project, workspace=workspace)
    lock(workspace)
    earlier = workspace.budgets.filter(project=project).first()
    budget = earlier or Budget(workspace=workspace, project=project)
    if earlier and (earlier.run_usd, earlier.month_usd) == (run_usd, month_usd):
        return earlier
    budget.run_usd, budget.month_usd = run_usd, month_usd
    save_valid(budget)
    journal.record(
        actor,
        "budget.set",
        budget,
        workspace_id=workspace.pk,
        project=budget.project_id,
        run_usd=f"{budget.run_usd:.2f}" if budget.run_usd else None,
        month_usd=f"{budget.month_usd:.2f}" if budget.month_usd else None,
    )
    judge_month(budget)
    return budget


@transaction.atomic
def remove_budget(*, actor: Actor, budget: Budget) -> None:
    require_workspace_admin(actor, budget.workspace)
    lock(budget.workspace)
    if Budget.objects.filter(pk=budget.pk).delete()[0]:
        journal.record(
            actor,
            "budget.removed",
            budget,
            workspace_id=budget.workspace_id,
            project=budget.project_id,
        )
