"""`${{ inputs.NAME }}` and `${{ nodes.ID.output }}`, and the variables that stand for them."""

import re

NAME = r"[A-Za-z0-9_][A-Za-z0-9_-]{0,59}"
# A second dollar sign before it keeps `${{` as text. Without either name, a match is a mistake.
EXPRESSION = re.compile(
    r"(?P<escape>\$\$\{\{)|\$\{\{"
    rf"(?:\s*(?:inputs\.(?P<input>{NAME})|nodes\.(?P<node>{NAME})\.output)\s*\}}\}})?"
)


def input_variable(name: str) -> str:
    return f"INPUT_{name.upper().replace('-', '_')}"


def output_variable(node_id: str) -> str:
    return f"OUTPUT_{node_id.upper().replace('-', '_')}"


def variable_of(expression: re.Match[str]) -> str:
    if expression["input"]:
        return input_variable(expression["input"])
    return output_variable(expression["node"])
