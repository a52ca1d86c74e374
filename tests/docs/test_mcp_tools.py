"""docs/mcp.md has every tool, as agents are offered it."""

from agents.mcp.tools import TOOLS, managed, workflows
from tests.docs.manual import rows


def signature(name, tool):
    arguments = [each if each in tool.required else f"{each}?" for each in tool.properties]
    return f"`{name}({', '.join(arguments)})`"


def test_the_reference_has_each_tool_with_its_arguments_and_kinds_of_run():
    offered = TOOLS | workflows.TOOLS | managed.TOOLS

    assert {call: "".join(kinds) for call, *kinds, _ in rows("mcp.md")} == {
        signature(name, tool): ", ".join(tool.kinds) for name, tool in offered.items()
    }
