"""Whether memory is on, for a workspace, an agent and a source."""

from memory.models import Origin
from memory.models.memories import CAPTURED
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.models import Agent, Workspace


def is_on(workspace: Workspace, agent: Agent | None = None) -> bool:
    return workspace.memory_on and (agent is None or agent.memory_on)


def require_on(workspace: Workspace, agent: Agent | None = None) -> None:
    if not is_on(workspace, agent):
        whose = f"the agent {agent}" if workspace.memory_on else "this workspace"
        raise Conflict(f"Memory is off for {whose}. An admin can turn it on.", code="memory_off")


def require_on_for(actor: Actor, workspace: Workspace) -> None:
    """People read memory while it is off. An agent does not."""
    if actor.is_agent:
        require_on(workspace, actor.agent)


def captures(workspace: Workspace, origin: str, agent: Agent | None = None) -> bool:
    return is_on(workspace, agent) and origin not in workspace.captures_off


def require_capture(workspace: Workspace, origin: str, agent: Agent | None = None) -> None:
    """People can write memory while it is off, ready for when it is on."""
    if origin in CAPTURED and not captures(workspace, origin, agent):
        require_on(workspace, agent)
        raise Conflict(
            f'This workspace does not capture "{Origin(origin).label}". An admin can turn it on.',
            code="capture_off",
        )
