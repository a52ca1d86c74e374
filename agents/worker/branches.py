"""A run's clone, and the way from it to the remote and the pull request."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.text import slugify

from agents.checkouts import Checkout
from agents.github import pulls as github
from agents.managed import outcomes
from agents.models import Diff, Run
from agents.sandbox import Sandbox
from agents.worker.endings import Failed
from agents.worker.work import Work
from sessions.models import PullRequest
from workspaces.text.secrets import mask_secrets


def new_branch(run: Run) -> str:
    words = slugify(f"{run.task or ''} {outcomes.title_for(run)}")[:40].strip("-_")
    return "watchkeep/" + "-".join(filter(None, [words, run.pk.hex[:8]]))


@contextmanager
def cloned(
    work: Work, *, pull: PullRequest | None, branch: str = ""
) -> Iterator[tuple[Sandbox, Checkout]]:
    """At the pull request's branch if it has one, else at a new `branch`, else at the base."""
    project, has_branch = work.run.project, bool(pull and pull.branch)
    work.step("Cloning the repository")
    with work.sandbox() as sandbox:
        checkout = Checkout.open(
            project=project,
            folder=sandbox.folder.with_name("git"),
            sandbox=sandbox,
            base=(pull and pull.base) or work.rules.base,
            branch=(pull and pull.branch) or branch,
            author=str(work.run.agent or work.run.user),
            token=github.token_of(project),
            check=work.watch.check,
        )
        if has_branch and checkout.is_new:
            raise Failed(f"The remote no longer has the branch {checkout.branch}.")
        outcomes.note_job(work.run, branch=checkout.branch or checkout.base, commit=checkout.head)
        if pull and has_branch and not _is_described(pull, checkout):
            _describe(work, pull, checkout)
        yield sandbox, checkout


@contextmanager
def cloned_to_read(
    work: Work, *, pull: PullRequest | None
) -> Iterator[tuple[Sandbox, Checkout | None]]:
    """A project without a remote gets an empty folder."""
    if work.run.project.remote:
        with cloned(work, pull=pull if pull and pull.is_open else None) as place:
            yield place
    else:
        with work.sandbox() as sandbox:
            yield sandbox, None


def take(work: Work, checkout: Checkout, *, message: str) -> bool:
    """Whether the clone has anything new. `message` is for what the agent left uncommitted."""
    return checkout.take(message=message, secrets=work.secrets)


def publish(work: Work, checkout: Checkout, *, description: str) -> None:
    """Push what was taken. The first push opens the pull request."""
    pull = work.pull if work.run.pull_request_id else None
    work.step(f"Pushing {checkout.branch}")
    work.watch.check_now()
    head = checkout.push()
    with work.watch.patience():
        work.enter("event", f"Pushed {head[:10]} to {checkout.branch}", commit=head)
        _describe(work, pull or _open(work, checkout, description=description), checkout)


def _open(work: Work, checkout: Checkout, *, description: str) -> PullRequest:
    run = work.run
    if not github.token_of(run.project):
        pull = outcomes.open_pull_request(run, description=description)
    else:
        description = "\n\n".join(filter(None, [github.closing_line(run.task), description]))
        opened = github.open_pull_request(
            run.project,
            branch=checkout.branch,
            base=checkout.base,
            title=outcomes.title_for(run),
            body=mask_secrets(description),
        )
        pull = outcomes.open_pull_request(
            run, description=description, number=opened.number, url=opened.url
        )
    work.event(f"Opened pull request {pull}")
    return pull


def _is_described(pull: PullRequest, checkout: Checkout) -> bool:
    has_diff = Diff.objects.filter(pull_request=pull, head=checkout.head).exists()
    return has_diff and (pull.head, pull.base) == (checkout.head, checkout.base)


def _describe(work: Work, pull: PullRequest, checkout: Checkout) -> None:
    changes = checkout.diff()
    branch = outcomes.Branch(
        name=checkout.branch,
        base=checkout.base,
        head=checkout.head,
        diff=mask_secrets(work.mask(changes.text)),
        files=[{**file, "path": work.mask(file["path"])} for file in changes.files],
        is_cut=changes.is_cut,
    )
    outcomes.describe_branch(pull, branch)
