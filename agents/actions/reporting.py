"""The report call: a run says what happened, and hears what people want of it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import live
from agents.access import require_reporter
from agents.actions import lifecycle
from agents.actions.budgeting import enforce_budgets
from agents.actions.messages import (
    confirm_delivery,
    has_undelivered,
    queued_for,
    take_waiting_messages,
)
from agents.github.branches import match_run
from agents.managed.following import follow
from agents.memories.capturing import capture_summary
from agents.models import Message, ReportReceipt, Run, SeenCall, Status, Step
from agents.remembering import citation_of, from_run, recipient_of
from billing.actions.ledger import UsageItem, record_usage
from billing.actions.providers import record_quota
from memory.actions.remember import remember
from memory.briefings.giving import next_part
from sessions.actions.entries import NewEntry, append_entries, opening, screened
from sessions.actions.recording import describe_session
from sessions.costs import billed_pull_request
from sessions.models import EntryKind, Session
from sessions.transcripts.cleaning import clean_entry_text
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Refusal
from workspaces.inserting import insert_rows
from workspaces.prepared import prepared
from workspaces.text.lines import masked_line
from workspaces.text.secrets import mask_and_cut

Learned = Mapping[str, str] | Refusal  # a statement, or why an item could not be read

_SAVED = [
    field.attname
    for field in Run._meta.concrete_fields
    if field.name in (*lifecycle.CHANGING_FIELDS, "prompt")
]


@dataclass(frozen=True, kw_only=True)
class Report:
    key: str = ""
    at: datetime | None = None  # when it happened, if it was queued
    steps: Sequence[str] = ()
    entries: Sequence[NewEntry] = ()
    usage: Sequence[UsageItem] = ()
    delivered: Sequence[str] = ()
    learned: Sequence[Learned] = ()
    waiting: bool | None = None
    status: str = ""
    summary: str = ""
    reason: str = ""

    # What a hook finds out only along the way.
    prompt: str = ""
    title: str = ""
    pull_request: int | None = None
    gaps: Mapping[str, Mapping[str, int]] | None = None
    diagnostics: Mapping[str, Any] | None = None
    quota: Mapping[str, Any] | None = None
    in_request: bool | None = None
    calls: Sequence[str] = ()
    brief: Mapping[str, Any] | None = None  # asks for a part of the briefing


@dataclass(frozen=True)
class Answer:
    status: str
    stop: bool
    stopped_by: str | None
    over_budget: bool
    messages: list[Message]
    learned: list[dict[str, Any]]
    briefing: str


def report(*, actor: Actor, run: Run, **fields: Any) -> Answer:
    """All of a report is stored or none, except that a refused learned item fails only itself."""
    require_reporter(actor, run)
    if actor.run_id:  # a run may not tie itself, and so its Stop, to someone else's pull request
        fields.pop("pull_request", None)
    news = _screened(Report(**fields))

    with transaction.atomic():
        run = lifecycle.locked(run)
        if actor.user and actor.user.pk == run.user_id:
            run.user = actor.user  # which spares its row a query
        before, state_before = copy(run), run.state
        is_milestone = run.is_managed and _is_milestone(run, news)
        receipts = _receipts(run=run.pk, digest=digest(news.key)) if news.key else []
        lifecycle.note_contact(actor, run)
        results = receipts[0].learned if receipts else _store(actor, run, news)
        run.save(update_fields=[name for name in _SAVED if vars(run)[name] != vars(before)[name]])
        if run.is_managed and before.is_under_way and not run.is_under_way:
            follow(run)

        has_mail = has_undelivered(run)
        took_over = has_mail and run.takes_messages and take_waiting_messages(run)
        shown = (news.steps, news.entries, news.usage, news.delivered, news.prompt, news.brief)
        if any(shown) or took_over or run.state != state_before:
            live.announce_progress(run)
        if news.learned or news.prompt or is_milestone or run.state != state_before:
            live.announce_change(run)
        is_briefed = news.brief and run.takes_messages
        return Answer(
            status=run.status,
            stop=run.stop_requested_at is not None or run.status == Status.STOPPED,
            stopped_by=run.stopped_by.username if run.stopped_by else None,
            over_budget=run.over_budget,
            messages=queued_for(run) if has_mail else [],
            learned=results,
            briefing=_next_part(actor, run, news) if is_briefed else "",
        )


@prepared
def _receipts(*, run: UUID, digest: str) -> QuerySet[ReportReceipt]:
    return ReportReceipt.objects.filter(run=run, digest=digest)


def _is_milestone(run: Run, news: Report) -> bool:
    """A worker stores its claim, its agent's greeting and its pushes itself, unheard by pages."""
    marks = (EntryKind.PROMPT, EntryKind.EVENT)
    return not run.step_count or any(entry.kind in marks for entry in news.entries)


def _screened(news: Report) -> Report:
    """Masking is the slow part, so it is done before the lock is taken."""
    limit = settings.LIMITS.entry_chars
    return replace(
        news,
        steps=[step for step in news.steps if step.strip()],
        entries=screened(news.entries),
        prompt=news.prompt
        and clean_entry_text(kind=EntryKind.PROMPT, text=news.prompt, limit=limit),
    )


def _store(actor: Actor, run: Run, news: Report) -> list[dict[str, Any]]:
    moment = min(max(news.at or run.last_contact_at, run.started_at), run.last_contact_at)
    run.prompt = run.prompt or news.prompt
    _add_steps(run, news.steps, at=moment)
    _add_to_session(run, news)
    match_run(run, branch=(news.diagnostics or {}).get("branch"))
    _add_usage(run, news.usage)
    if news.quota:
        record_quota(workspace_id=run.project.workspace_id, user=run.user, **news.quota)
    confirm_delivery(run, news.delivered)
    if news.calls:
        SeenCall.objects.bulk_create(SeenCall(run=run, digest=call) for call in news.calls)
    results = [_learn(actor, run, item) for item in news.learned]
    if run.is_under_way:
        # A bare heartbeat leaves a waiting run waiting; a step means that it went on.
        run.waiting = (run.waiting and not news.steps) if news.waiting is None else news.waiting
        run.in_request = run.in_request if news.in_request is None else news.in_request
        if news.status == Status.FAILED:
            run.reason = mask_and_cut(news.reason, limit=settings.LIMITS.message_chars)
        if news.status:
            lifecycle.end(actor, run, status=news.status, at=moment)
        if news.status == Status.DONE:
            capture_summary(actor, run, summary=news.summary)
    if news.usage:
        enforce_budgets(run, added=news.usage)
    if news.key:
        run.receipts.create(digest=digest(news.key), learned=results)
    return results


def _next_part(actor: Actor, run: Run, news: Report) -> str:
    task = news.prompt or run.prompt
    return next_part(recipient_of(actor, run), briefing=run.briefing, task=task, **news.brief or {})


def _add_steps(run: Run, steps: Sequence[str], *, at: datetime) -> None:
    if not steps:
        return
    limits = settings.LIMITS
    numbered = list(enumerate(steps, start=run.step_count + 1))[-limits.steps_kept :]
    rows = [
        Step(run=run, number=number, at=at, text=masked_line(text, limit=limits.step_chars))
        for number, text in numbered
    ]
    insert_rows(rows)
    run.current_step, run.step_count = rows[-1].text, rows[-1].number
    if run.step_count > limits.steps_kept:
        Step.objects.filter(run=run.pk, number__lte=run.step_count - limits.steps_kept).delete()


def _add_to_session(run: Run, news: Report) -> None:
    session, now = run.session, timezone.now()
    if any((news.entries, news.prompt, news.title, news.gaps, news.pull_request, news.diagnostics)):
        describe_session(session, title=news.title, gaps=news.gaps, pull_request=news.pull_request)
        run.pull_request = run.pull_request or session.pull_request
        session.diagnostics |= news.diagnostics or {}
        session.first_prompt = session.first_prompt or opening(news.prompt)
        append_entries(session=session, user=run.user, entries=news.entries, run_id=run.pk)
        session.last_activity_at = now
        session.save()
    elif news.steps or news.status:
        Session.objects.filter(pk=session.pk).update(last_activity_at=now)


def _add_usage(run: Run, usage: Sequence[UsageItem]) -> None:
    if not usage:
        return
    run.model = run.model or next((item.model for item in usage if item.model), "")
    record_usage(
        project=run.project,
        user=run.user,
        agent=run.agent,
        session_id=run.session_id,
        run_id=run.pk,
        pull_request=billed_pull_request(run.session),
        items=[replace(item, model=item.model or run.model) for item in usage],
    )


def _learn(actor: Actor, run: Run, item: Learned) -> dict[str, Any]:
    try:
        if isinstance(item, Refusal):
            raise item
        added = remember(
            actor=actor,
            workspace=run.project.workspace,
            project=None if item.get("scope") == "workspace" else run.project,
            text=item["text"],
            kind=item["kind"],
            for_itself=bool(item.get("for_itself")),
            run=from_run(run),
            cited=citation_of(run, evidence=item.get("evidence", "")),
        )
    except Refusal as refusal:
        return {"error": {"code": refusal.code, "message": refusal.message}}
    return {"id": str(added.memory.pk)}
