"""The tools of a project that has workflows."""

from tests.everywhere.routes.lines import SEE, WRITE, tool

TOOLS = [
    tool("list_workflows", SEE, inert=True),
    tool("start_workflow", WRITE, name="nightly", inputs={"name": "carts"}),
]
