"""The tools that agents get over MCP. Each is a thin caller of an action."""

from agents.mcp.tools import decisions, history, managed, memories, notebook, notes, sessions
from agents.mcp.tools.shape import Tool

TOOLS = {
    name: tool
    for subject in (memories, notebook, notes, decisions, sessions, history)
    for name, tool in subject.TOOLS.items()
}


def tools_for(managed_kind: str | None) -> dict[str, Tool]:
    """Everyone's, and those of a managed run's kind."""
    return TOOLS | {
        name: tool for name, tool in managed.TOOLS.items() if managed_kind in tool.kinds
    }
