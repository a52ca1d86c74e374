"""Giving a node its inputs, and the outputs of those before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from agents.workflows.files.expressions import EXPRESSION, input_variable, output_variable
from agents.workflows.files.shapes import Node
from agents.workflows.files.shell import with_variables


@dataclass(frozen=True, kw_only=True)
class Command:
    script: str  # for `sh -ec`; no value is ever part of it
    environment: dict[str, str]


def fill_in(text: str, *, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> str:
    """For a prompt, a query or a writeback. In one pass, so a value is never expanded again."""

    def value(expression: re.Match[str]) -> str:
        if expression["input"]:
            return inputs.get(expression["input"], "")
        return outputs.get(expression["node"], "") if expression["node"] else "${{"

    return EXPRESSION.sub(value, text)


def command_of(node: Node, *, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> Command:
    """`outputs` are by node. An environment's size is limited, so not all of them are passed."""
    script = with_variables(node.run)
    values = {input_variable(name): value for name, value in inputs.items()} | {
        output_variable(source): output
        for source, output in outputs.items()
        if source in node.needs or output_variable(source) in script
    }
    return Command(
        script=script, environment={name: value.replace("\0", "") for name, value in values.items()}
    )
