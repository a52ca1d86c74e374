"""What a plan run hands in."""

from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db import transaction

from agents import live
from agents.access import require_control
from agents.actions.lifecycle import locked
from agents.models import ProposedTask, Run
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.text.lines import masked_line
from workspaces.text.secrets import mask_secrets


@transaction.atomic
def propose_tasks(*, actor: Actor, run: Run, tasks: Sequence[Mapping[str, str]]) -> None:
    """The whole plan. A later one replaces it, until a person has settled a part."""
    require_control(actor, run)
    proposed = locked(run).proposed_tasks
    if proposed.exclude(settled_at=None).exists():
        raise Conflict("A person has already acted on this plan.")
    proposed.all().delete()
    proposed.bulk_create(
        ProposedTask(
            run=run,
            title=masked_line(task["title"], limit=settings.LIMITS.title_chars),
            description=mask_secrets(task.get("description", "")),
        )
        for task in tasks
    )
    live.announce_change(run)
