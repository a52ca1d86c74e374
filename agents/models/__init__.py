"""Runs with their steps and messages, machines, and the rows of managed work."""

from agents.models.chats import Permission, SavedSession
from agents.models.github import (
    GitHubAccount,
    GitHubConnection,
    GitHubDelivery,
    GitHubIssue,
    GitHubPull,
)
from agents.models.jobs import Check, Job
from agents.models.machines import DeviceRequest, Machine
from agents.models.messages import Message, MessageState
from agents.models.pipelines import Diff, Pipeline, RunSettings
from agents.models.plans import ProposedTask
from agents.models.requests import AgentRequest, Question
from agents.models.runs import Origin, ReportReceipt, Run, SeenCall, State, Status, Step
from agents.models.trials import Trial
from agents.models.workflows import Execution, Input, Node, Progress, Workflow

__all__ = [
    "AgentRequest",
    "Check",
    "DeviceRequest",
    "Diff",
    "Execution",
    "GitHubAccount",
    "GitHubConnection",
    "GitHubDelivery",
    "GitHubIssue",
    "GitHubPull",
    "Input",
    "Job",
    "Machine",
    "Message",
    "MessageState",
    "Node",
    "Origin",
    "Permission",
    "Pipeline",
    "Progress",
    "ProposedTask",
    "Question",
    "ReportReceipt",
    "Run",
    "RunSettings",
    "SavedSession",
    "SeenCall",
    "State",
    "Status",
    "Step",
    "Trial",
    "Workflow",
]
