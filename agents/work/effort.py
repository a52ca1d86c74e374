"""What the runs on each task or pull request add up to, in queries that do not grow in number."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.db.models import Case, DateTimeField, F, Q, Sum, Value, When, Window
from django.db.models.functions import Coalesce, RowNumber
from django.utils import timezone

from agents.models import Run, Status
from agents.models.runs import RunQuerySet
from billing.totals import COUNTS, Total, totals_by
from sessions.models import Session
from workspaces.actor import SYSTEM, Actor

Subject = Literal["pull_request", "task"]


@dataclass(frozen=True)
class Effort:
    run: Run | None  # at work, or else queued, or else the last to end
    held: Run | None  # the latest that still needs a person
    elapsed: timedelta
    usage: Total | None


def efforts(ids: Collection[int], *, on: Subject, viewer: Actor | None) -> dict[int, Effort]:
    runs = runs_seen_by(viewer).filter(**{f"{on}__in": ids})
    leading = _first_of_each(runs, ids=ids, on=on)
    held = _first_of_each(runs.needing_you(), ids=ids, on=on)
    until = Coalesce("ended_at", Value(timezone.now()), output_field=DateTimeField())
    elapsed = dict(runs.values_list(on).annotate(time=Sum(until - F("started_at"))))
    usage = _usage(ids, on=on, viewer=viewer) if viewer else {}
    return {
        pk: Effort(leading.get(pk), held.get(pk), elapsed.get(pk, timedelta()), usage.get(pk))
        for pk in ids
    }


def runs_seen_by(viewer: Actor | None) -> RunQuerySet:
    runs = Run.objects.visible_to(viewer or SYSTEM)
    return runs if viewer else runs.filter(session__private=False)


def _first_of_each(runs: RunQuerySet, *, ids: Collection[int], on: Subject) -> dict[int, Run]:
    unstarted_last = Case(When(status=Status.STARTING, then=1), default=0)
    order = (F("ended_at").desc(nulls_first=True), unstarted_last.asc(), F("started_at").desc())
    placed = runs.annotate(place=Window(RowNumber(), partition_by=F(on), order_by=order))
    # Without the ids again, PostgreSQL would make the joins for every run.
    firsts = Run.objects.filter(Q((f"{on}__in", ids)), pk__in=placed.filter(place=1).values("pk"))
    return {getattr(run, f"{on}_id"): run for run in firsts.for_display()}


def _usage(ids: Collection[int], *, on: Subject, viewer: Actor) -> dict[int, Total]:
    sessions = Session.objects.visible_to(viewer).filter(Q(**{f"{on}__in": ids})).order_by()
    # Asked for a workspace's, SQLite would read all of them.
    rows = sessions.values_list("pk", on, "project__workspace")
    subjects = {pk: subject for pk, subject, workspace in rows if workspace in viewer.memberships}
    totals = defaultdict(list)
    for session, total in totals_by("session_id", subjects).items():
        totals[subjects[session]].append(total)
    return {subject: _added(parts) for subject, parts in totals.items()}


def _added(totals: Sequence[Total]) -> Total:
    costs = [total.cost_usd for total in totals if total.cost_usd is not None]
    return Total(
        **{name: sum(getattr(total, name) for total in totals) for name in COUNTS},
        cost_usd=sum(costs[1:], costs[0]) if costs else None,
        estimated=any(total.estimated for total in totals),
        unpriced_tokens=sum(total.unpriced_tokens for total in totals),
    )
