"""Makes the database say what a provision file says, through the apps' actions.

A key that the file leaves out keeps its present value, and nothing is removed.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from agents.setup.run_settings import update_run_settings
from billing.actions.plans import set_plan
from config.provisioning.declarations import (
    AgentTable,
    Declarations,
    ProjectTable,
    Table,
    WorkspaceTable,
)
from memory.notes.sharing import share_memory
from workspaces.actions.agents import create_agent, update_agent
from workspaces.actions.identities import has_way_in
from workspaces.actions.invitations import password_link
from workspaces.actions.members import set_grant, set_member
from workspaces.actions.projects import create_project, update_project
from workspaces.actions.tokens import create_token
from workspaces.actions.users import ensure_user
from workspaces.actions.workspaces import create_workspace, update_workspace
from workspaces.actor import SYSTEM
from workspaces.errors import Invalid, Refusal
from workspaces.models import User, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole


@dataclass(frozen=True)
class Outcome:
    tokens: dict[str, str]  # the secrets of new tokens, by name
    links: dict[str, str]  # for users who have no password yet, by username


@transaction.atomic
def apply(declarations: Declarations) -> Outcome:
    users = {}
    for username in _usernames(declarations):
        with _concerning(f"User {username!r}"):
            users[username] = ensure_user(actor=SYSTEM, username=username)
    for table in declarations.workspaces:
        with _concerning(f"Workspace {table.slug!r}"):
            _apply_workspace(table, users)
    return Outcome(
        tokens=_new_tokens(declarations, users),
        links={
            user.username: password_link(actor=SYSTEM, user=user)
            for user in dict.fromkeys(users.values())
            if not has_way_in(user)
        },
    )


def _usernames(declarations: Declarations) -> Iterator[str]:
    for workspace in declarations.workspaces:
        yield from workspace.members
        for project in workspace.projects:
            yield from project.grants
    for token in declarations.tokens:
        yield token.user


def _apply_workspace(table: WorkspaceTable, users: dict[str, User]) -> None:
    values = _given(table, "name", "memory_policy", "memory_on", "captures_off")
    if table.base_role:
        values["base_role"] = ProjectRole[table.base_role.upper()]
    workspace = Workspace.objects.filter(slug=table.slug).first() or create_workspace(
        actor=SYSTEM, slug=table.slug
    )
    update_workspace(actor=SYSTEM, workspace=workspace, **values)
    if table.plan:
        set_plan(actor=SYSTEM, workspace=workspace, slug=table.plan)

    roles = {name: WorkspaceRole[role.upper()] for name, role in table.members.items()}
    # Admins first, so that handing a workspace over never leaves it without one.
    for username, role in sorted(roles.items(), key=lambda item: -item[1]):
        set_member(actor=SYSTEM, workspace=workspace, user=users[username], role=role)
    if sum(agent.lead is True for agent in table.agents) > 1:
        raise Invalid("Only one agent can lead.")
    for agent in table.agents:  # before the projects, which name their reviewers
        with _concerning(f"Agent {agent.name!r}"):
            _apply_agent(agent, workspace)
    _apply_sharing(table.agents, workspace)
    for project in table.projects:
        with _concerning(f"Project {project.slug!r}"):
            _apply_project(project, workspace, users)


def _apply_agent(table: AgentTable, workspace: Workspace) -> None:
    agent = workspace.agents.filter(name__iexact=table.name).first() or create_agent(
        actor=SYSTEM, workspace=workspace, name=table.name
    )
    values = _given(table, "role", "harness", "command", "model", "instructions", "memory_on")
    update_agent(actor=SYSTEM, agent=agent, is_lead=table.lead, **values)


def _apply_sharing(tables: list[AgentTable], workspace: Workspace) -> None:
    """Agents leave before any joins, so that the file's order makes no passing chain."""
    wanted = [
        (workspace.agents.get(name__iexact=table.name), table.shares_memory_with)
        for table in tables
        if table.shares_memory_with is not None
    ]
    for agent, owner in wanted:
        if str(agent.shares_memory_with or "").lower() != owner.lower():
            share_memory(actor=SYSTEM, agent=agent, owner="")
    for agent, owner in wanted:
        with _concerning(f"Agent {agent.name!r}"):
            share_memory(actor=SYSTEM, agent=agent, owner=owner)


def _apply_project(table: ProjectTable, workspace: Workspace, users: dict[str, User]) -> None:
    project = workspace.projects.filter(slug=table.slug).first() or create_project(
        actor=SYSTEM, workspace=workspace, slug=table.slug
    )
    values = _given(table, "name", "public", "remote", "client")
    update_project(actor=SYSTEM, project=project, **values)
    values = _given(table, "base", "setup", "checks", "reviewer", "most_revisions")
    update_run_settings(actor=SYSTEM, project=project, **values)
    for username, role in table.grants.items():
        granted = ProjectRole[role.upper()]
        set_grant(actor=SYSTEM, project=project, user=users[username], role=granted)


def _new_tokens(declarations: Declarations, users: dict[str, User]) -> dict[str, str]:
    for name, count in Counter(token.name for token in declarations.tokens).items():
        if count > 1:
            raise Invalid(f"{count} tokens are named {name!r}. Give each its own name.")
    secrets = {}
    for table in declarations.tokens:
        user = users[table.user]
        # A revoked token counts as made: running the file again must not undo a revocation.
        existing = user.tokens.filter(name=table.name).order_by("created_at").last()
        with _concerning(f"Token {table.name!r}"):
            if existing is None:
                _, secrets[table.name] = create_token(
                    actor=SYSTEM, user=user, name=table.name, kind=table.kind
                )
            elif existing.kind != table.kind:
                raise Invalid(f"Its kind is {existing.kind} and cannot change. Use a new name.")
    return secrets


def _given(table: Table, *keys: str) -> dict[str, Any]:
    return table.model_dump(include=set(keys), exclude_none=True)


@contextmanager
def _concerning(subject: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Invalid(f"{subject}: {refusal.message}") from refusal
