import re
import shlex
from typing import Any

from django.conf import settings
from django.db import transaction

from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Agent, Workspace
from workspaces.validation import apply_changes, optional_text, refuse_secrets, save_valid


@transaction.atomic
def create_agent(
    *,
    actor: Actor,
    workspace: Workspace,
    name: str,
    role: str = "",
    is_lead: bool | None = None,
    harness: str | None = None,
    command: list[str] | None = None,
    model: str | None = None,
    instructions: str | None = None,
    memory_on: bool | None = None,
) -> Agent:
    require_workspace_admin(actor, workspace)
    lock(workspace)
    agent = Agent(
        workspace=workspace,
        name=name,
        role=role,
        is_lead=bool(is_lead),
        model=_checked_model(model or ""),
        instructions=_checked_instructions(instructions or ""),
        memory_on=memory_on is not False,
        **_program(actor, harness=harness, command=command, present=[]),
    )
    if is_lead:
        _depose_other_lead(actor, agent)
    save_valid(agent)
    journal.record(actor, "agent.created", agent, workspace_id=workspace.pk)
    return agent


@transaction.atomic
def update_agent(
    *,
    actor: Actor,
    agent: Agent,
    name: str | None = None,
    role: str | None = None,
    is_lead: bool | None = None,
    harness: str | None = None,
    command: list[str] | None = None,
    model: str | None = None,
    instructions: str | None = None,
    memory_on: bool | None = None,
) -> None:
    """A rename goes through `agents.setup.editing`, so that the agent's notes follow it."""
    require_workspace_admin(actor, agent.workspace)
    lock(agent.workspace)
    # A command and whose it is are written together, so neither may be stale.
    agent.refresh_from_db()
    if is_lead:
        _depose_other_lead(actor, agent)
    _change(
        actor,
        agent,
        name=name,
        role=role,
        is_lead=is_lead,
        model=model and _checked_model(model),
        instructions=instructions and _checked_instructions(instructions),
        memory_on=memory_on,
        **_program(actor, harness=harness, command=command, present=agent.command),
    )


def _change(actor: Actor, agent: Agent, **values: Any) -> None:
    if changed := apply_changes(agent, **values):
        journal.record(
            actor, "agent.updated", agent, workspace_id=agent.workspace_id, changed=changed
        )


def _depose_other_lead(actor: Actor, agent: Agent) -> None:
    if lead := agent.workspace.agents.filter(is_lead=True).exclude(pk=agent.pk).first():
        _change(actor, lead, is_lead=False)


def _program(
    actor: Actor, *, harness: str | None, command: list[str] | None, present: list[str]
) -> dict[str, Any]:
    """The fields to change. A preset and a command each take the place of the other."""
    if harness and command:
        raise Invalid("Give a harness or a command, not both.", field="command")
    if harness:
        return {"harness": harness, "command": []}
    if not command:
        given = {"harness": harness, "command": command}
        return {name: value for name, value in given.items() if value is not None}
    if command == present and not actor.is_system:
        return {"harness": ""}  # it stays the operator's, if it was
    if not actor.is_system:
        _check_command(command)
    return {"harness": "", "command": command, "command_from_operator": actor.is_system}


def _check_command(command: list[str]) -> None:
    line = shlex.join(command)
    optional_text(line, field="command", limit=settings.LIMITS.command_chars)
    refuse_secrets(line, field="command")
    if not command[0].strip() or re.match(r"-|\w+=", command[0]):
        raise Invalid(
            "A command starts with its program. Set variables under Settings, Secrets.",
            field="command",
        )


def _checked_model(model: str) -> str:
    if not (model := model.strip()).isprintable():
        raise Invalid("A model's name is one line of text.", field="model")
    refuse_secrets(model, field="model")
    return model


def _checked_instructions(text: str) -> str:
    limit = settings.LIMITS.instruction_chars
    text = optional_text(text, field="instructions", what="text of the instructions", limit=limit)
    refuse_secrets(text, field="instructions")
    return text
