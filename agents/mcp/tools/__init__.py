"""The tools that agents get over MCP. Each is a thin caller of an action."""

from agents.mcp.tools import (
    decisions,
    history,
    managed,
    memories,
    notebook,
    notes,
    sessions,
    workflows,
)
from agents.mcp.tools.shape import Tool
from agents.models import Run
from workspaces.models import Project

TOOLS = {
    name: tool
    for subject in (memories, notebook, notes, decisions, sessions, history)
    for name, tool in subject.TOOLS.items()
}


def tools_for(project: Project, *, run: Run | None, in_sandbox: bool) -> dict[str, Tool]:
    """Everyone's, those for the project's workflows, and those of a managed run's kind."""
    tools = dict(TOOLS)
    if not (run and run.session.workflow) and project.workflows.exists():
        tools |= workflows.TOOLS
    if run and in_sandbox and not run.is_node:  # a node serves no fellow agent
        tools |= {name: tool for name, tool in managed.TOOLS.items() if run.kind in tool.kinds}
    return tools
