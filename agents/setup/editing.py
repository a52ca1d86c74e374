"""Adds and changes an agent, with what that means for its notes."""

from typing import Any

from django.db import transaction

from memory.notes import paths
from memory.notes.moving import follow_rename
from memory.notes.sharing import share_memory
from workspaces.actions.agents import create_agent, update_agent
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Agent, Workspace


@transaction.atomic
def add_agent(
    *, actor: Actor, workspace: Workspace, shares_memory_with: str = "", **values: Any
) -> Agent:
    agent = create_agent(actor=actor, workspace=workspace, **values)
    share_memory(actor=actor, agent=agent, owner=shares_memory_with)
    return agent


@transaction.atomic
def change_agent(
    *, actor: Actor, agent: Agent, shares_memory_with: str | None = None, **values: Any
) -> None:
    lock(agent.workspace)
    agent.refresh_from_db()
    old_folder = paths.folder_of(agent)
    update_agent(actor=actor, agent=agent, **values)
    follow_rename(agent, old_folder=old_folder)
    if shares_memory_with is not None:
        share_memory(actor=actor, agent=agent, owner=shares_memory_with)
