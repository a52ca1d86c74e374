"""The workflows that a project without any is offered."""

from functools import cache
from importlib.resources import files

from agents.workflows.files.parsing import parse
from agents.workflows.files.shapes import Definition

NAMES = ("test-triage", "change-digest")


@cache
def examples() -> dict[str, Definition]:
    return {name: parse(files(__name__).joinpath(f"{name}.yaml").read_bytes()) for name in NAMES}
