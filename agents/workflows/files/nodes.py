"""Reads one node."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from agents.workflows.files.errors import quoted, unknown
from agents.workflows.files.expressions import EXPRESSION
from agents.workflows.files.shapes import Node, Recall, Writeback
from agents.workflows.files.shell import Misplaced, with_variables
from agents.workflows.files.values import Value
from memory.models.memories import Kind

KEYS = ("id", "needs", "agent", "prompt", "run", "memory")
_DURATION = re.compile(r"([1-9][0-9]{0,3}) ?(h|hours?|d|days?|w|weeks?)")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What a node may name."""

    agents: Collection[str] | None
    inputs: Collection[str]
    nodes: Collection[str]
    upstream: Collection[str]


def read_node(value: Value, *, needs: tuple[str, ...], scope: Scope) -> Node:
    fields = value.fields(*KEYS)
    node_id = fields["id"].filled()
    if ("prompt" in fields) == ("run" in fields):
        has = "both `prompt` and `run`" if "run" in fields else "neither `prompt` nor `run`"
        raise value.refusal(f"The node {quoted(node_id)} has {has}. Give it one of them.")
    memory = {}
    if "memory" in fields:
        memory = fields["memory"].fields("recall", "writeback", of_memory=True)
    if "run" in fields and (needless := fields.get("agent") or memory.get("recall")):
        raise needless.refusal(f"{needless.what} is for a node with a prompt, not a command.")
    recall, writeback = memory.get("recall"), memory.get("writeback")
    return Node(
        id=node_id,
        needs=needs,
        agent=_agent(fields["agent"], scope=scope) if "agent" in fields else "",
        prompt=_template(fields["prompt"], scope=scope) if "prompt" in fields else "",
        run=_script(fields["run"], scope=scope) if "run" in fields else "",
        recall=_recall(recall, scope=scope) if recall else None,
        writeback=_writeback(writeback, scope=scope, own=node_id) if writeback else None,
        line=value.line,
    )


def _agent(value: Value, *, scope: Scope) -> str:
    return value.filled() if scope.agents is None else value.choice("agent", among=scope.agents)


def _template(value: Value, *, scope: Scope, own: str = "") -> str:
    text = value.filled()
    for expression in EXPRESSION.finditer(text):
        name, node, at = expression["input"], expression["node"], expression[0]
        if name and name not in scope.inputs:
            raise value.refusal(unknown("input", name, among=scope.inputs), at=at)
        if node and node not in scope.nodes:
            raise value.refusal(unknown("node", node, among=scope.nodes), at=at)
        if node and node != own and node not in scope.upstream:
            cause = f"The output of {quoted(node)} is not there yet. It must be among the `needs`."
            raise value.refusal(cause, at=at)
        if not (name or node or expression["escape"]):
            written = "".join(text[expression.start() :].partition("\n")[0].partition("}}")[:2])
            raise value.refusal(
                f"{quoted(written)} is neither ${{{{ inputs.NAME }}}} nor "
                "${{ nodes.ID.output }}. To keep ${{ as text, write $${{.",
                at=written,
            )
    return text


def _script(value: Value, *, scope: Scope) -> str:
    script = _template(value, scope=scope)
    try:
        with_variables(script)
    except Misplaced as error:
        raise value.refusal(str(error), at=error.at) from None
    return script


def _recall(value: Value, *, scope: Scope) -> Recall:
    fields, limits = value.fields("query", "limit", "max_chars"), settings.LIMITS
    if "query" not in fields:
        raise value.refusal("A recall needs a `query`.")
    count, chars = fields.get("limit"), fields.get("max_chars")
    most_chars = limits.briefing_memory_chars
    return Recall(
        query=_template(fields["query"], scope=scope),
        limit=count.number(most=limits.workflow_recalled) if count else limits.briefing_matches,
        max_chars=chars.number(most=most_chars) if chars else most_chars,
        line=value.line,
    )


def _writeback(value: Value, *, scope: Scope, own: str) -> Writeback:
    fields = value.fields("kind", "text", "when", "expiry", of_memory=True)
    if "text" not in fields:
        raise value.refusal(f'A writeback needs a `text`, such as "${{{{ nodes.{own}.output }}}}".')
    when = fields["when"].choice("`when`", among=("success", "always")) if "when" in fields else ""
    return Writeback(
        kind=fields["kind"].choice("kind", among=Kind.values) if "kind" in fields else Kind.FACT,
        text=_template(fields["text"], scope=scope, own=own),
        when="always" if when == "always" else "success",
        expiry=_duration(fields["expiry"]) if "expiry" in fields else None,
        line=value.line,
    )


def _duration(value: Value) -> timedelta:
    if not (match := _DURATION.fullmatch(value.filled().lower())):
        raise value.refusal("Write the expiry as a time to last: 12 hours, 30 days or 6 weeks.")
    return timedelta(hours=int(match[1]) * _HOURS[match[2][0]])
