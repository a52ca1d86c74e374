"""What a managed run's agent was sent, as far as a viewer may see it."""

from dataclasses import dataclass

from agents.models import Run
from memory.briefings.text import briefing_text
from workspaces.actor import Actor


@dataclass(frozen=True)
class Prompt:
    briefing: str
    instructions: str | None  # None for those who are not members
    assignment: str


def prompt_of(actor: Actor, run: Run) -> Prompt:
    """A run that Watchkeep did not start has only its briefing, and the prompt that it reported."""
    own, assignment = (
        (run.job.instructions, run.job.assignment) if run.is_managed else ("", run.prompt)
    )
    is_member = actor.is_member(run.project.workspace_id)
    return Prompt(briefing_text(actor, run.briefing), own if is_member else None, assignment)
