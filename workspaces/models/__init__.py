"""Who there is, where they work, and the journal of what they did."""

from workspaces.models.agents import Agent, Preset
from workspaces.models.cron import CronRun
from workspaces.models.invitations import Invitation
from workspaces.models.journal import JournalEntry
from workspaces.models.projects import Project, ProjectGrant
from workspaces.models.tokens import Token, TokenKind
from workspaces.models.users import User
from workspaces.models.variables import Variable
from workspaces.models.workspaces import Membership, MemoryPolicy, Workspace

__all__ = [
    "Agent",
    "CronRun",
    "Invitation",
    "JournalEntry",
    "Membership",
    "MemoryPolicy",
    "Preset",
    "Project",
    "ProjectGrant",
    "Token",
    "TokenKind",
    "User",
    "Variable",
    "Workspace",
]
