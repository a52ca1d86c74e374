"""The Test button's action."""

from django.db import transaction

from agents.managed.staffing import require_startable
from agents.models import Trial
from agents.setup.jobs import try_agent
from workspaces import journal
from workspaces.access import one, require_user, require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Agent


@transaction.atomic
def start_trial(*, actor: Actor, agent: Agent, project: str = "") -> Trial:
    """`project` is the short name of one whose variables are given too."""
    workspace = agent.workspace
    require_workspace_admin(actor, workspace)
    require_startable(agent)
    within = one(workspace.projects.all(), slug=project) if project else None
    lock(workspace)
    if earlier := Trial.objects.filter(agent=agent).first():
        if earlier.is_under_way:
            raise Conflict(f"A test of {agent} is under way.", code="under_way")
        earlier.delete()  # so that its job, should it come late, finds nothing
    trial = Trial.objects.create(
        agent=agent, project=within, user=require_user(actor), tested=agent.launch_settings
    )
    journal.record(
        actor, "agent.tested", agent, workspace_id=workspace.pk, project=trial.project_id
    )
    transaction.on_commit(lambda: try_agent(trial.pk), robust=True)
    return trial
