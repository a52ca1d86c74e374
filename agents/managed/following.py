"""What comes after a managed run: the next run on its pull request, or a person."""

from django.db import transaction
from django.db.models import F, Q

from agents.actions.lifecycle import call_off, hold
from agents.actions.starting import session_for
from agents.chat.talking import answer_late_message
from agents.managed.questions import pass_on
from agents.managed.queue import wake_workers
from agents.managed.queueing import KINDS_ON_A_BRANCH, queue_run
from agents.managed.requests import close_request
from agents.models import AgentRequest, Pipeline, Question, Run, RunSettings, Status
from agents.models.runs import KINDS_THAT_CHANGE_CODE
from agents.workflows.advancing import follow_node
from sessions.actions.work import set_state
from sessions.models import PullRequest, PullRequestState, ReviewVerdict, RunKind
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict, Refusal

WRITERS = (*KINDS_THAT_CHANGE_CODE, RunKind.ANSWER)  # an answer on a pull request is a handoff
LEADS_ON = Q(kind__in=KINDS_ON_A_BRANCH, node=None) | Q(request__is_handoff=True)  # not a chat


def follow(run: Run) -> None:
    """Part of ending a managed run, once that is saved."""
    wake_workers()  # its place is free
    if run.is_node:
        follow_node(run.node, run)
        return
    request = AgentRequest.objects.filter(run=run).first()
    is_done = run.status == Status.DONE
    unwanted = Run.objects.filter(request__asker=run)
    if is_done:
        unwanted = unwanted.filter(request__is_handoff=False)
    call_off(SYSTEM, unwanted, reason="The run that asked for it has ended.")
    if run.is_managed_chat:  # its person is there, and sees a failure
        answer_late_message(run)
        return
    if request and not request.is_handoff:
        if question := Question.objects.filter(request=request, answered_at=None).first():
            pass_on(question)
        else:
            close_request(request)
        return

    pull = run.pull_request
    is_spoken_for = Run.objects.managed().under_way().beside(run).filter(LEADS_ON).exists()
    is_held = run.stop_requested_at or run.session.shows_needs_you
    if is_spoken_for or is_held or (pull and not pull.is_open):
        return
    try:
        with transaction.atomic():
            if not (is_done or run.job.code_at_fault):
                raise Conflict(run.reason or "The run failed.")
            if request or run.kind in KINDS_ON_A_BRANCH:
                _go_on(run)
    except Refusal as refusal:
        hold(run, reason=refusal.message)


def _go_on(run: Run) -> None:
    pull = run.pull_request
    if pull is None:
        raise Conflict("The agent changed nothing, so there is no pull request.")
    pipeline = Pipeline.objects.seen_through().filter(pull_request=pull).first()
    if pipeline is None:  # someone else's branch: they asked for this run alone
        if run.kind == RunKind.QUEUE:
            raise Conflict(run.reason)
        return
    rules = RunSettings.of(run.project)
    kind = RunKind.UPDATE if run.kind == RunKind.QUEUE else _next_kind(pull, rules=rules)
    if kind is None:
        set_state(pull, PullRequestState.READY)
        return
    if kind in KINDS_THAT_CHANGE_CODE:
        _count_revision(pipeline, run=run, most=rules.most_revisions)
    for_its_person = Actor(run.user, agent_in=run.project)
    queue_run(
        for_its_person, session_for(for_its_person, run.project, pull_request=pull), kind=kind
    )


def _next_kind(pull: PullRequest, *, rules: RunSettings) -> RunKind | None:
    """Checks and verdicts count for the head, and only since an agent last worked on it."""
    if _owes_a_revision(pull):
        return RunKind.REVISE
    runs = pull.runs.managed().filter(ended_at__isnull=False, node=None).order_by("ended_at")
    written = runs.filter(kind__in=WRITERS, job__worker__isnull=False).last()
    fresh = runs.filter(job__commit=pull.head)
    if written:
        fresh = fresh.filter(ended_at__gt=written.ended_at)
    if rules.checks:
        checks = fresh.filter(kind=RunKind.CHECKS).select_related("job").last()
        if checks and checks.job.code_at_fault:
            return RunKind.REVISE
        if not checks or checks.status != Status.DONE:
            return RunKind.CHECKS
    reviews = fresh.filter(kind=RunKind.REVIEW, status=Status.DONE)
    verdicts = pull.reviews.filter(run_id__in=reviews.values("pk"))
    verdict = verdicts.exclude(verdict=ReviewVerdict.COMMENT).last()
    if verdict is None:
        return RunKind.REVIEW
    return RunKind.REVISE if verdict.verdict == ReviewVerdict.REQUEST_CHANGES else None


def _owes_a_revision(pull: PullRequest) -> bool:
    """A person's request for changes stands until a revision is done with it, or they approve."""
    changes = pull.runs.managed().filter(kind__in=KINDS_THAT_CHANGE_CODE).order_by("started_at")
    revisions = changes.filter(kind=RunKind.REVISE)
    if done := revisions.filter(status=Status.DONE).last():
        # A request that came while it was at work, too late for its prompt, queued another.
        since = done.ended_at if done == revisions.last() else done.started_at
    elif first := changes.first():
        since = first.started_at
    else:
        return False
    by_people = pull.reviews.filter(by_agent=False, user__isnull=False, created_at__gt=since)
    verdicts = by_people.exclude(verdict=ReviewVerdict.COMMENT).values_list("user", "verdict")
    return ReviewVerdict.REQUEST_CHANGES in dict(verdicts).values()


def _count_revision(pipeline: Pipeline, *, run: Run, most: int) -> None:
    if pipeline.revisions >= most:
        trouble = run.reason or "It still needs changes."
        raise Conflict(f"{trouble} The project's limit of revisions ({most}) is reached.")
    Pipeline.objects.filter(pk=pipeline.pk).update(revisions=F("revisions") + 1, approved_commit="")
