"""A run as memory sees it."""

from agents.models import Run
from agents.workflows.guidance import guidance_for
from memory.actions.sources import Citation, FromRun
from memory.briefings.choosing import Recipient
from sessions.models import RunKind
from workspaces.actor import Actor
from workspaces.text.lines import headline

STEPS_AS_EVIDENCE = 3


def from_run(run: Run) -> FromRun:
    return FromRun(
        run_id=run.pk,
        session=run.session,
        agent=run.agent,
        task=run.task,
        in_live_chat=_is_live_chat(run),
    )


def citation_of(run: Run, *, evidence: str = "", origin: str = "") -> Citation:
    """Where the agent offers no evidence, a reviewer sees what it was doing."""
    if not evidence:
        steps = run.steps.reverse().values_list("text", flat=True)[:STEPS_AS_EVIDENCE]
        task = [f"Task: {headline(run.prompt)}"] if run.prompt else []
        evidence = "\n".join([*task, *reversed(steps)])
    return Citation(origin=origin, evidence=evidence, seq=run.session.entry_count or None)


def recipient_of(actor: Actor, run: Run) -> Recipient:
    return Recipient(
        actor=actor,
        project=run.project,
        agent=run.agent,
        harness=run.harness,
        guidance=guidance_for(run.session),
    )


def _is_live_chat(run: Run) -> bool:
    """Only someone with write access can start a run or message it."""
    if run.kind != RunKind.CHAT or not run.is_under_way:
        return False
    return run.started_by_person or run.sent.filter(by_agent=False, is_correction=False).exists()
