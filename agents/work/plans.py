"""A plan run's proposals, which wait for a person."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from agents import live
from agents.models import ProposedTask, Run
from agents.work.actions import add_task
from workspaces import journal
from workspaces.access import require_project_writer
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Project


def proposals_of(run: Run) -> QuerySet[ProposedTask]:
    return run.proposed_tasks.select_related("task")


def waiting_plans(actor: Actor, project: Project) -> QuerySet[Run]:
    """Each with the number of its `undecided` proposals."""
    runs = project.runs.visible_to(actor).unarchived()
    waiting = runs.filter(proposed_tasks__isnull=False, proposed_tasks__settled_at=None)
    return waiting.annotate(undecided=Count("proposed_tasks")).order_by("-started_at")


@transaction.atomic
def settle_plan(
    *,
    actor: Actor,
    run: Run,
    accept: bool,
    proposals: Collection[int] | None = None,
    agent: str = "",
) -> list[ProposedTask]:
    """Accept or decline these, or all. Returns those that were still undecided."""
    require_project_writer(actor, run.project)
    lock(run.project)
    known = {proposal.pk: proposal for proposal in run.proposed_tasks.all()}
    if not known:
        raise Invalid("This run has proposed no tasks.", code="no_plan")
    if unknown := set(proposals or ()) - known.keys():
        raise Invalid(f"This plan has no proposal {min(unknown)}.", field="proposals")
    settled = [
        proposal
        for pk, proposal in known.items()
        if proposal.settled_at is None and (proposals is None or pk in proposals)
    ]
    for proposal in settled:
        if accept:
            proposal.task, _ = add_task(
                actor=actor,
                project=run.project,
                title=proposal.title,
                description=proposal.description,
                agent=agent,
            )
        proposal.settled_at = timezone.now()
        proposal.save()
    if settled:
        action = "plan.accepted" if accept else "plan.declined"
        journal.record(
            actor, action, run, workspace_id=run.project.workspace_id, count=len(settled)
        )
        live.announce_change(run)
    return settled
