"""The runs without a model: a branch's checks, and the queue."""

from agents.checkouts import Checkout
from agents.github import pulls as github
from agents.managed.outcomes import note_merge
from agents.models import Pipeline
from agents.worker.branches import cloned
from agents.worker.commands import run_checks
from agents.worker.endings import CodeAtFault, Failed
from agents.worker.work import Work
from sessions.models import PullRequest

ATTEMPTS = 3


def check(work: Work) -> str:
    with cloned(work, pull=work.pull) as (sandbox, _):
        run_checks(work, sandbox)
    return ""


def merge(work: Work) -> str:
    """What lands is what was checked: the approved commit, on the base as it is then."""
    for _ in range(ATTEMPTS):
        pull = work.pull
        with cloned(work, pull=pull) as (sandbox, checkout):
            if not checkout.is_merged:
                _require_approval(work, checkout)
                _stage(work, pull, checkout)
                run_checks(work, sandbox)
                _require_approval(work, checkout)
                if not _land(work, pull, checkout):
                    work.event(f"{checkout.base} has moved, so the checks run again")
                    continue
            note_merge(work.run, pull)
            work.event(f"Merged {pull} into {checkout.base}")
            return ""
    raise Failed(f"The base moved during each of {ATTEMPTS} rounds of checks. Approve it again.")


def _require_approval(work: Work, checkout: Checkout) -> None:
    if not Pipeline.objects.filter(pull_request=work.pull, approved_commit=checkout.head).exists():
        work.watch.check_now()  # a Stop withdraws the approval too
        raise Failed(
            "The branch has changed since it was approved, or the approval was withdrawn. "
            "It was not merged."
        )


def _stage(work: Work, pull: PullRequest, checkout: Checkout) -> None:
    work.step(f"Putting {pull} on top of {checkout.base}")
    message = f"Merge pull request {pull} from {pull.branch}\n\n{pull.title}"
    if conflicts := checkout.stage_merge(message=message):
        raise CodeAtFault(f"It conflicts with {checkout.base} in {', '.join(conflicts[:10])}.")


def _land(work: Work, pull: PullRequest, checkout: Checkout) -> bool:
    project = work.run.project
    if not (pull.url and github.token_of(project)):
        return checkout.push_merge(within=work.watch.past_recall)
    if checkout.base_has_moved():
        return False
    github.merge_pull_request(
        project,
        number=pull.number,
        commit=checkout.head,
        base=checkout.base,
        check=work.watch.check_now,
    )
    return True
