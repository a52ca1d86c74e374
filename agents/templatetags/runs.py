from decimal import Decimal

from django import template

from agents import access
from agents.managed.staffing import remote_problem
from agents.models import Run
from agents.overview.waiting import Counts, Waiting
from agents.work.panel import cause_of_hold
from billing.budgets.standing import run_budget
from workspaces.actor import Actor
from workspaces.models import Project, Workspace

register = template.Library()


@register.simple_tag(takes_context=True)
def waiting_counts(context: template.Context, workspace: Workspace) -> Counts:
    """For the top bar. Needs you has them already."""
    waiting: Waiting | None = context.get("all_waiting")
    return (waiting or Waiting(context["request"].actor, workspace)).counts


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
register.filter(remote_problem)
