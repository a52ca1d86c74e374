"""Sums of the ledger. Callers show them to members only."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from billing.models import Pricing, Span, Usage, UsageSum
from workspaces.models import Project, Workspace
from workspaces.prepared import prepared

COUNTS = ("input", "cache_write", "cache_read", "output")
ALL_TOKENS = F("input") + F("cache_write") + F("cache_read") + F("output")


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    cache_write: int = 0
    cache_read: int = 0
    output: int = 0
    unpriced_tokens: int = 0  # among those

    @property
    def tokens(self) -> int:
        return self.input + self.cache_write + self.cache_read + self.output

    @property
    def incomplete(self) -> bool:
        return self.unpriced_tokens > 0


@dataclass(frozen=True)
class Total(Tokens):
    cost_usd: Decimal | None = None  # None when nothing is priced
    estimated: bool = False


def total_of(rows: QuerySet[Usage] | QuerySet[UsageSum]) -> Total:
    return _total(rows.aggregate(**_sums()))


def month_total(workspace: Workspace, project: Project | None = None) -> Total:
    """Of this calendar month in UTC, in one query whose time does not grow with the ledger."""
    projects = workspace.projects.filter(pk=project.pk) if project else workspace.projects.all()
    start = timezone.now().date().replace(day=1)
    sums = UsageSum.objects.filter(span=Span.MONTH, start=start, pull_request=None)
    return total_of(sums.filter(project__in=projects))


def totals_by(owner: Literal["run_id", "session_id"], ids: Iterable[UUID]) -> dict[UUID, Total]:
    """A total for each id, in one query."""
    totals = dict.fromkeys(ids, Total())
    rows = Usage.objects.filter(**{f"{owner}__in": totals}).values(owner).annotate(**_sums())
    return totals | {row[owner]: _total(row) for row in rows}


def run_total(run_id: UUID) -> Total:
    """Each step of a run is broadcast with this."""
    rows = _run_sums(run_id=run_id)
    return _total(rows[0]) if rows else Total()


@prepared
def _run_sums(*, run_id: UUID) -> QuerySet[Usage, Any]:
    return Usage.objects.filter(run_id=run_id).values("run_id").annotate(**_sums())


def _sums() -> dict[str, Any]:
    return {
        **{f"{name}_sum": Sum(name, default=0) for name in COUNTS},
        "cost": Sum("cost_usd"),
        "estimates": Count("pk", filter=Q(pricing=Pricing.ESTIMATED)),
        "unpriced": Sum(ALL_TOKENS, filter=Q(pricing=Pricing.UNPRICED), default=0),
    }


def _total(sums: dict[str, Any]) -> Total:
    return Total(
        **{name: sums[f"{name}_sum"] for name in COUNTS},
        cost_usd=None if sums["cost"] is None else round(sums["cost"], 8),
        estimated=sums["estimates"] > 0,
        unpriced_tokens=sums["unpriced"],
    )
