"""Reviews and merges of pull requests, and what memory captures from them."""

import re
from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from agents.access import get_run
from agents.models import Run
from agents.models.runs import KINDS_THAT_CHANGE_CODE
from agents.remembering import from_run
from memory import switches
from memory.actions.capture import capture
from memory.actions.sources import Citation
from memory.models import Kind, Origin
from sessions.actions.work import describe_pull_request, pull_request_numbered, set_state
from sessions.models import PullRequest, PullRequestState, Review, ReviewVerdict
from sessions.models.work import FINISHED
from workspaces import journal
from workspaces.access import agent_named, require_project_role, require_user
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Forbidden, Invalid
from workspaces.locks import lock
from workspaces.models import Agent, Project
from workspaces.roles import ProjectRole
from workspaces.text.secrets import mask_secrets
from workspaces.validation import checked_text

_CLOSING_LINE = re.compile(r"^(?:closes|fixes|resolves) #\d+\.?$", re.IGNORECASE | re.MULTILINE)
_DECISION_SECTION = re.compile(
    r"^(?:#+ *decisions?:? *\n|\**decision:\**)\s*(.+?)(?=\n *\n|\n#|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


@transaction.atomic
def submit_review(
    *,
    actor: Actor,
    project: Project,
    number: int,
    verdict: str,
    text: str = "",
    corrections: Sequence[str] = (),
    agent: str = "",
    idempotency_key: str = "",
) -> tuple[Review, bool]:
    """A request for changes is a correction for the agent that is sent back."""
    require_project_role(actor, project, ProjectRole.WRITE)
    if not (text.strip() or corrections or verdict == ReviewVerdict.APPROVE):
        raise Invalid("text: Say what should change, or what the comment is.")
    limit = settings.LIMITS.review_chars
    text = text.strip() and mask_secrets(checked_text(text, what="review", limit=limit))
    lock(project)
    pull = pull_request_numbered(project, number)
    run = get_run(actor, actor.run_id) if actor.run_id else None
    if run and run.pull_request != pull:
        raise Forbidden("A run's token reviews only its own pull request.")
    key = digest(idempotency_key) if idempotency_key else None
    if key and (earlier := pull.reviews.filter(user=actor.user, idempotency_digest=key).first()):
        return earlier, False

    sent_back = agent_named(project.workspace, agent) if agent else _author_of(pull)
    review = pull.reviews.create(
        verdict=verdict,
        text=text,
        user=require_user(actor),
        by_agent=actor.is_agent,
        commit=pull.head,
        run_id=actor.run_id,
        idempotency_digest=key,
    )
    journal.record(
        actor, "pull_request.reviewed", pull, workspace_id=project.workspace_id, verdict=verdict
    )
    if verdict == ReviewVerdict.REQUEST_CHANGES:
        if pull.state == PullRequestState.READY:
            set_state(pull, PullRequestState.DRAFT)
        corrections = corrections or [text]
    evidence = text or pull.title
    capture_corrections(
        actor, pull, corrections=corrections, evidence=evidence, sent_back=sent_back, run=run
    )
    return review, True


def capture_corrections(
    actor: Actor,
    pull: PullRequest,
    *,
    corrections: Sequence[str],
    evidence: str,
    sent_back: Agent | None = None,
    run: Run | None = None,
) -> None:
    """Part of storing a review."""
    sent_back = sent_back or _author_of(pull)
    if switches.is_on(pull.project.workspace, sent_back):
        for correction in corrections:
            capture(
                actor=actor,
                project=pull.project,
                text=correction,
                kind=Kind.LESSON,
                audience=sent_back,
                run=from_run(run) if run else None,
                cited=Citation(origin=Origin.REVIEW, pull_request=pull, evidence=evidence),
            )


@transaction.atomic
def record_merge(
    *,
    actor: Actor,
    project: Project,
    number: int,
    title: str | None = None,
    description: str = "",
    decision: str = "",
    credit: str = "",  # who wrote the description, where the actor does not tell
    captures: bool = True,
) -> PullRequest:
    """Say that a pull request was merged. A repeat captures nothing twice."""
    pull = describe_pull_request(
        actor=actor, project=project, number=number, title=title, state=PullRequestState.MERGED
    )
    is_news = project.pull_requests.filter(pk=pull.pk, merged_at=None).update(merged_at=Now())
    if is_news and pull.task and not pull.task.pull_requests.exclude(state__in=FINISHED).exists():
        project.tasks.filter(pk=pull.task.pk, done_at=None).update(done_at=Now())
    if is_news and captures and switches.is_on(project.workspace, _author_of(pull)):
        evidence = f"{credit}: {description}" if credit else description
        capture(
            actor=actor,
            project=project,
            text=decision or _decision_in(description.replace("\r\n", "\n"), title=pull.title),
            kind=Kind.DECISION,
            cited=Citation(origin=Origin.MERGE, pull_request=pull, evidence=evidence),
        )
    return pull


def _author_of(pull: PullRequest) -> Agent | None:
    changing = Run.objects.filter(pull_request=pull, kind__in=KINDS_THAT_CHANGE_CODE)
    latest = changing.filter(session__private=False).order_by("started_at").last()
    return latest.agent if latest else None


def _decision_in(description: str, *, title: str) -> str:
    """Its Decision section, or else the title with the first paragraph."""
    description = _CLOSING_LINE.sub("", description)
    if section := _DECISION_SECTION.search(description):
        return section[1]
    paragraphs = (part.strip() for part in re.split(r"\n *\n|^#.*", description, flags=re.M))
    first = next((part for part in paragraphs if part and not part.startswith("<!--")), "")
    return ": ".join(filter(None, [title, " ".join(first.split())]))
