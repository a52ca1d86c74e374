"""The runs that change a branch. What is there after each turn is pushed."""

from collections.abc import Sequence
from contextlib import suppress

from agents.acp.errors import AgentError
from agents.checkouts import Checkout
from agents.connector.hook.injection import QUESTION as WHAT_WAS_LEARNED
from agents.managed.outcomes import title_for
from agents.sandbox import Sandbox
from agents.worker import prompts
from agents.worker.branches import cloned, new_branch, publish, take
from agents.worker.commands import set_up
from agents.worker.dialogue import dialogue
from agents.worker.endings import Failed, OutOfTime
from agents.worker.reading import hand_in_answer
from agents.worker.work import Work
from memory import switches
from memory.repository.reading.git import GitError

RESCUE_SECONDS = 120


def implement(work: Work) -> str:
    pull = work.pull if work.run.pull_request_id else None
    with cloned(work, pull=pull, branch=new_branch(work.run)) as (sandbox, checkout):
        assignment = prompts.implement(work.run, checkout, rules=work.rules)
        return _change(work, sandbox, checkout, assignment=assignment, message=title_for(work.run))


def take_over(work: Work) -> str:
    summary = implement(work)
    hand_in_answer(work, summary)
    return summary


def revise(work: Work) -> str:
    pull = work.pull
    with cloned(work, pull=pull) as (sandbox, checkout):
        assignment = prompts.revise(work.run, pull, checkout, rules=work.rules)
        return _change(work, sandbox, checkout, assignment=assignment, message=f"Revise {pull}")


def update(work: Work) -> str:
    """The agent is started only for conflicts."""
    with cloned(work, pull=work.pull) as (sandbox, checkout):
        message = f"Merge {checkout.base} into {checkout.branch}"
        work.step(f"Merging {checkout.base} in")
        if conflicts := checkout.merge_base():
            assignment = prompts.update(work.run, checkout, conflicts=conflicts)
            return _change(
                work, sandbox, checkout, assignment=assignment, message=message, mend=conflicts
            )
        if take(work, checkout, message=message):
            publish(work, checkout, description="")
        else:
            work.event(f"The branch already has all of {checkout.base}")
        return ""


def _change(
    work: Work,
    sandbox: Sandbox,
    checkout: Checkout,
    *,
    assignment: str,
    message: str,
    mend: Sequence[str] = (),
) -> str:
    began_at = checkout.head

    def save(reply: str) -> None:
        if take(work, checkout, message=message):
            if left := checkout.unresolved(mend):
                raise Failed(f"The agent left conflict markers in {', '.join(left[:10])}.")
            publish(work, checkout, description=reply)
        if mend and not checkout.holds_base:
            raise Failed(f"The agent gave up the merge of {checkout.base}.")

    if broken := set_up(work, sandbox):
        assignment = f"{assignment}\n\n{prompts.failed_setup(broken)}"
    try:
        with dialogue(work, sandbox, after_turn=save) as talk:
            summary = talk.begin(assignment)
            remembers = talk.has_tools and switches.is_on(
                work.run.project.workspace, work.run.agent
            )
            if checkout.head != began_at and remembers:
                talk.ask(WHAT_WAS_LEARNED, step="Asked what it learned")
            return summary
    except (AgentError, OutOfTime):
        if mend:  # half a merge cannot be told from a whole one, as not every conflict has markers
            raise
        # Nobody stopped it, so what it had done is worth keeping.
        work.watch.extend(seconds=RESCUE_SECONDS)
        with suppress(GitError, Failed):
            save("The run ended early, so this is unfinished.")
        raise
