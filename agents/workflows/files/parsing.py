"""Reads a workflow's file, or refuses it with its line."""

import re
from collections.abc import Callable, Collection

from django.conf import settings

from agents.workflows.files.composing import composed
from agents.workflows.files.decoding import decoded, refuse_secrets
from agents.workflows.files.errors import quoted, unknown
from agents.workflows.files.expressions import NAME, input_variable, output_variable
from agents.workflows.files.nodes import KEYS, Scope, read_node
from agents.workflows.files.ordering import upstream_of
from agents.workflows.files.shapes import Definition, Input, Node
from agents.workflows.files.values import Value

_WORKFLOW_NAME = re.compile(r"\w[\w .-]{0,59}")


def parse(content: str | bytes, *, agents: Collection[str] | None = None) -> Definition:
    """Without `agents`, any agent's name passes: for a file that was checked when it was saved."""
    text = decoded(content)
    refuse_secrets(text)
    root = composed(text)
    file = Value(root, text, "The file", root.start_mark.line + 1)
    fields = file.fields("name", "description", "inputs", "nodes")
    for key in ("name", "nodes"):
        if key not in fields:
            raise file.refusal(f"The workflow has no `{key}`.")
    if not _WORKFLOW_NAME.fullmatch(name := fields["name"].filled()):
        cause = "A workflow's name has up to 60 letters, digits, spaces, dots and dashes."
        raise fields["name"].refusal(cause)
    inputs = _inputs(fields["inputs"]) if "inputs" in fields else ()
    return Definition(
        name=name,
        description=fields["description"].text().strip() if "description" in fields else "",
        inputs=inputs,
        nodes=_nodes(fields["nodes"], agents=agents, inputs=[each.name for each in inputs]),
        text=text,
    )


def _inputs(value: Value) -> tuple[Input, ...]:
    pairs = value.pairs()
    _check_names(
        list(pairs.items()), "input", most=settings.LIMITS.workflow_inputs, variable=input_variable
    )
    return tuple(_input(name, each) for name, each in pairs.items())


def _input(name: str, value: Value) -> Input:
    """`name: text` is short for a default. One without a default is required, unless it says no."""
    if value.is_text:
        return Input(name=name, default=value.text(), required=value.is_empty, line=value.line)
    fields = value.fields("default", "required", "description")
    default = fields["default"].text() if "default" in fields else ""
    required = fields["required"].truth() if "required" in fields else "default" not in fields
    return Input(
        name=name,
        default=default,
        required=required and not default,
        description=fields["description"].text().strip() if "description" in fields else "",
        line=value.line,
    )


def _nodes(value: Value, *, agents: Collection[str] | None, inputs: list[str]) -> tuple[Node, ...]:
    named = [(_id(item), item) for item in value.items(what="A node")]
    if not named:
        raise value.refusal("The workflow has no `nodes`.")
    _check_names(named, "node", most=settings.LIMITS.workflow_nodes, variable=output_variable)
    items = dict(named)
    needs = {node_id: _needs(item, among=items) for node_id, item in named}
    lines = {node_id: item.pairs().get("needs", item).line for node_id, item in named}
    return tuple(
        read_node(
            items[node_id],
            needs=needs[node_id],
            scope=Scope(agents=agents, inputs=inputs, nodes=items, upstream=upstream),
        )
        for node_id, upstream in upstream_of(needs, lines=lines).items()
    )


def _id(node: Value) -> str:
    if (value := node.fields(*KEYS).get("id")) is None:
        raise node.refusal("This node has no `id`.")
    return value.filled()


def _needs(node: Value, *, among: Collection[str]) -> tuple[str, ...]:
    if (value := node.fields(*KEYS).get("needs")) is None:
        return ()
    needs = {}
    for item in [value] if value.is_text else value.items(what="A need"):
        for name in item.filled().replace(",", " ").split():
            if name not in among:
                raise item.refusal(unknown("node", name, among=among))
            needs[name] = item
    return tuple(needs)


def _check_names(
    named: list[tuple[str, Value]], what: str, *, most: int, variable: Callable[[str], str]
) -> None:
    if len(named) > most:
        cause = f"The workflow is too large: it has {len(named):,} {what}s. The limit is {most}."
        raise named[most][1].refusal(cause, code="too_large")
    lines: dict[str, int] = {}
    for name, value in named:
        if not re.fullmatch(NAME, name):
            raise value.refusal(
                f"The {what} {quoted(name)} needs another name: up to 60 of a-z, 0-9, - and _."
            )
        if first := lines.get(variable(name)):
            raise value.refusal(
                f"The {what} {quoted(name)} has the same name as the one on line {first}."
            )
        lines[variable(name)] = value.line
