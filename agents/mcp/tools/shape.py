"""What a tool is, and who calls it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agents.models import Run
from agents.remembering import citation_of, from_run
from memory.actions.sources import Citation, FromRun
from workspaces.actor import Actor
from workspaces.api.fields import Body
from workspaces.models import Project


@dataclass(frozen=True)
class Caller:
    actor: Actor  # an agent, confined to the project
    project: Project
    run: Run | None

    @property
    def from_run(self) -> FromRun | None:
        return from_run(self.run) if self.run else None

    @property
    def own_run(self) -> Run:
        """For the tools that only a run is offered."""
        assert self.run  # noqa: S101
        return self.run

    def citation(self, evidence: str = "") -> Citation:
        if self.run:
            return citation_of(self.run, evidence=evidence)
        return Citation(evidence=evidence, project=self.project)


@dataclass(frozen=True, kw_only=True)
class Tool:
    act: Callable[..., str]
    description: str
    arguments: type[Body]  # checks a call
    properties: dict[str, Any]  # tells the model
    required: tuple[str, ...] = ()
    reads_only: bool = False
    replaces: bool = False  # what was there, rather than only adding to it
    kinds: tuple[str, ...] = ()  # of the managed runs that alone are offered it


def string(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def integer(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "integer", "description": description, **more}
