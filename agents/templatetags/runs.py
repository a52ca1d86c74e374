from decimal import Decimal

from django import template

from agents import access
from agents.alerts import open_alerts
from agents.models import Run
from agents.work.access import ready_to_merge
from agents.work.panel import cause_of_hold
from billing.budgets.standing import run_budget
from memory.access import awaiting_review
from memory.decisions.access import awaiting_decision
from memory.notes.access import awaiting_review as changes_awaiting_review
from workspaces.actor import Actor
from workspaces.models import Project, Workspace

register = template.Library()


@register.simple_tag
def attention(actor: Actor, workspace: Workspace) -> dict[str, int]:
    """The counts in the top bar: what waits for this person."""
    changes = changes_awaiting_review(actor, workspace).count()
    return {
        "stopped": access.needing_you(actor, workspace).values("session").distinct().count(),
        "alerts": open_alerts(actor, workspace).count() if actor.is_member(workspace.pk) else 0,
        "ready": ready_to_merge(actor, workspace).count(),
        "candidates": awaiting_review(actor, workspace).count() + changes,
        "decisions": awaiting_decision(actor, workspace).count(),
    }


@register.simple_tag
def run_cap(run: Run) -> Decimal | None:
    """For members, who alone are given a run's usage."""
    budget = run_budget(run.project) if run.usage else None
    return budget.run_usd if budget else None


@register.filter
def can_stop(actor: Actor, run: Run) -> bool:
    return run.is_under_way and not run.is_stopping and actor.can_write(run.project)


@register.filter
def can_write(actor: Actor, project: Project) -> bool:
    return actor.can_write(project)


@register.filter
def can_message(actor: Actor, run: Run) -> bool:
    return access.can_message(actor, run)


register.filter(cause_of_hold)
