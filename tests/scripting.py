"""Short ways to write what tests/scripted_agent.py plays. Needs no Django."""

import sys
from pathlib import Path

SCRIPTED = [sys.executable, str(Path(__file__).with_name("scripted_agent.py"))]

# Parts of the prompts of each kind
IMPLEMENTING, REVISING, REVIEWING = "Implement what", "Revise pull request", "Review pull request"


def writes(name, text="fixed"):
    return {"run": f"echo {text} > {name}"}


def tool(name, **arguments):
    return {"mcp": name, "arguments": arguments}
