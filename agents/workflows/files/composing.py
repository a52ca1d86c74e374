"""From text to YAML's nodes. No object is constructed, so `on`, `1.0` and `007` stay text."""

import re
from typing import Any

import yaml
from django.conf import settings

from agents.workflows.files.errors import BadFile, line_at
from agents.workflows.files.mistypes import (
    MISPLACED_SPACE,
    ONE_DOCUMENT,
    RETYPE_SPACE,
    likely_cause,
)


class _Composer(yaml.BaseLoader):
    """Counts each alias as all that it stands for, so that a small file cannot unfold."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.depth = 0
        self.size = 0
        self.sizes: dict[str, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        line, limits, before = event.start_mark.line + 1, settings.LIMITS, self.size
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise BadFile("YAML takes a leading ! for a tag. Quote the whole text.", line=line)
        if self.depth >= limits.workflow_depth:
            cause = f"This is nested more than {limits.workflow_depth} deep."
            raise BadFile(cause, line=line, code="too_large")
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        if isinstance(event, yaml.AliasEvent):
            # One that has no size yet is inside its own anchor, and so has no end.
            self.size += self.sizes.get(str(event.anchor), limits.workflow_bytes)
        else:
            self.size += len(getattr(event, "value", "")) + 1
            self.sizes[event.anchor] = self.size - before
        if self.size > limits.workflow_bytes:
            cause = f"With its aliases expanded, the file passes {limits.workflow_bytes:,} bytes."
            raise BadFile(cause, line=line, code="too_large")
        return node


def composed(text: str) -> yaml.Node:
    try:
        documents = list(yaml.compose_all(text, Loader=_Composer))
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text=text) from None
    except (ValueError, OverflowError):  # PyYAML's own, for an escape beyond Unicode
        escape = re.search(r"\\U", text)
        cause = "This escape names no character."
        raise BadFile(cause, line=line_at(text, escape.start() if escape else 0)) from None
    filled = [document for document in documents if document.value != ""]
    if not filled:
        raise BadFile("The file is empty. A workflow has a `name` and `nodes`.", line=1)
    if len(filled) > 1:
        raise BadFile(ONE_DOCUMENT, line=filled[1].start_mark.line + 1)
    root: yaml.Node = filled[0]
    return root


def _explained(error: yaml.MarkedYAMLError, *, text: str) -> BadFile:
    lines = text.split("\n")
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    if error.context and re.search("quoted scalar|simple key", error.context):
        marks.reverse()  # YAML only notices further down
    for mark in marks:
        if cause := likely_cause(lines[mark.line]):
            return BadFile(f"This is not valid YAML. {cause}", line=mark.line + 1)
    line = marks[0].line + 1 if marks else 1
    for number, earlier in enumerate(lines[:line], start=1):
        if MISPLACED_SPACE.match(earlier):
            return BadFile(RETYPE_SPACE, line=number)
    return BadFile(
        f"This is not valid YAML ({error.problem}). Check the indentation and the quotes.",
        line=line,
    )
