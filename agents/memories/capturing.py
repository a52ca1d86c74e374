"""What memory takes from a run by itself: its summary, and what people write in its chat."""

from agents.models import Run
from agents.models.runs import KINDS_WITHOUT_A_MODEL
from agents.remembering import citation_of, from_run
from memory import switches
from memory.actions.capture import capture
from memory.actions.sources import Citation
from memory.models import Kind, Origin
from sessions.models import EntryKind, RunKind
from workspaces.actor import Actor

SHORTEST_CHAT_MESSAGE = 20


def capture_summary(actor: Actor, run: Run, *, summary: str) -> None:
    """Part of the report that ends a run as done. A task's run may leave it to its last message."""
    if not summary and run.task and run.kind not in (RunKind.REVIEW, *KINDS_WITHOUT_A_MODEL):
        said = run.session.entries.filter(run_id=run.pk, kind=EntryKind.MESSAGE, subagent="")
        summary = said.values_list("text", flat=True).last() or ""
    if summary.strip():
        capture(
            actor=actor,
            project=run.project,
            text=f"{run.task}: {summary}" if run.task else summary,
            kind=Kind.FACT,
            run=from_run(run),
            cited=citation_of(run, origin=Origin.SUMMARY),
        )


def capture_chat(actor: Actor, run: Run, *, text: str) -> None:
    """Part of starting a run or of messaging it."""
    is_chat = run.kind == RunKind.CHAT and not actor.is_agent
    is_wanted = is_chat and switches.is_on(run.project.workspace, run.agent)
    if is_wanted and len(text.strip()) >= SHORTEST_CHAT_MESSAGE:
        cited = Citation(origin=Origin.CHAT, session=run.session)
        capture(actor=actor, project=run.project, text=text, kind=Kind.FACT, cited=cited)
