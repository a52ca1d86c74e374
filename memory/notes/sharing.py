"""Shares memory with: several agents on one folder and one audience.

No note moves. Those in the circle read each other's folders, and write to the owner's.
"""

from django.db import transaction

from memory.notes.learned import keep_learning_notes
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Agent


@transaction.atomic
def share_memory(*, actor: Actor, agent: Agent, owner: str) -> None:
    """`owner` is an agent's name. Empty, the agent has its own memory again."""
    require_workspace_admin(actor, agent.workspace)
    lock(agent.workspace)
    agent.refresh_from_db()
    chosen = _checked_owner(agent, owner) if owner else None
    if chosen != agent.shares_memory_with:
        agent.shares_memory_with = chosen
        agent.save(update_fields=["shares_memory_with"])
        keep_learning_notes(agent)
        journal.record(
            actor,
            "agent.updated",
            agent,
            workspace_id=agent.workspace_id,
            changed=["shares_memory_with"],
        )


def _checked_owner(agent: Agent, name: str) -> Agent:
    owner = agent.workspace.agents.filter(name__iexact=name).first()
    if owner is None:
        raise _refusal("This workspace has no agent of that name to share memory with.")
    if owner == agent:
        raise _refusal("An agent cannot share memory with itself.")
    if sharer := agent.sharers.first():
        raise _refusal(f"{sharer} shares memory with {agent}, which must therefore keep its own.")
    if beyond := owner.shares_memory_with:
        raise _refusal(f"{owner} shares memory with {beyond}. Choose {beyond} instead.")
    return owner


def _refusal(message: str) -> Invalid:
    return Invalid(message, field="shares_memory_with")
