"""A selection's usage over time and by subject, with the three kinds of cost kept apart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, Sum

from billing.models import Pricing
from billing.totals import ALL_TOKENS, COUNTS, Tokens
from billing.usage.selection import DIMENSIONS, Selection


@dataclass(frozen=True)
class Spend(Tokens):
    """A cost is None where there is no usage of its kind. It can stand in for a `Total`."""

    reported_usd: Decimal | None = None
    estimated_usd: Decimal | None = None
    estimated_tokens: int = 0

    @property
    def reported_tokens(self) -> int:
        return self.tokens - self.estimated_tokens - self.unpriced_tokens

    @property
    def cost_usd(self) -> Decimal | None:
        cost: Decimal | None = _known_sum([self.reported_usd, self.estimated_usd])
        return cost

    @property
    def estimated(self) -> bool:
        return self.estimated_usd is not None


class Step(NamedTuple):
    start: date
    usage: Spend


class Group(NamedTuple):
    name: str
    filters: dict[str, Any]  # those that select it; none select what has no name
    usage: Spend


def over_time(selection: Selection) -> list[Step]:
    """Every day or month of the period, with or without usage."""
    rows = selection.sums().values("start").annotate(**_sums())
    found = {row["start"]: _spend(row) for row in rows}
    return [Step(start, found.get(start, Spend())) for start in selection.period.starts()]


def all_of(steps: list[Step]) -> Spend:
    names = (field.name for field in fields(Spend))
    return Spend(**{name: _known_sum(vars(s.usage)[name] for s in steps) for name in names})


def group_rows(selection: Selection) -> QuerySet[Any, dict[str, Any]]:
    """The dearest first. Page them, and pass a page to `groups`."""
    columns = _columns(selection)
    are_many, sums = selection.by == "pull_request", _sums()
    if are_many:  # only what orders them is summed for all
        sums = {"all_unpriced_tokens": sums["all_unpriced_tokens"]}
    named = selection.sums(by_pull_request=are_many).values(*columns)
    rows: QuerySet[Any, dict[str, Any]] = named.annotate(**sums, cost=Sum("cost_usd"))
    return rows.order_by(F("cost").desc(nulls_last=True), "-all_unpriced_tokens", *columns)


def groups(selection: Selection, rows: Iterable[dict[str, Any]]) -> list[Group]:
    def group(row: dict[str, Any]) -> Group:
        values = {name: row[DIMENSIONS[name].column] for name in _named_by(selection)}
        if not all(values.values()):
            return Group(DIMENSIONS[selection.by].blank, {}, _spend(row))
        return Group(" #".join(map(str, values.values())), values, _spend(row))

    if selection.by == "pull_request":
        rows = _with_all_sums(selection, list(rows))
    return [group(row) for row in rows]


def _with_all_sums(selection: Selection, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    columns = _columns(selection)
    numbers, key_of = {row["pull_request"] for row in rows}, itemgetter(*columns)
    sums = selection.sums(by_pull_request=True).filter(pull_request__in=numbers)
    whole = {key_of(row): row for row in sums.values(*columns).annotate(**_sums())}
    return [whole[key] for key in map(key_of, rows) if key in whole]


def _columns(selection: Selection) -> list[str]:
    return [DIMENSIONS[name].column for name in _named_by(selection)]


def _named_by(selection: Selection) -> list[str]:
    return ["project", "pull_request"] if selection.by == "pull_request" else [selection.by]


def _sums() -> dict[str, Sum]:
    return {
        **{f"all_{name}": Sum(name) for name in COUNTS},
        "all_reported_usd": Sum("cost_usd", filter=Q(pricing=Pricing.REPORTED)),
        "all_estimated_usd": Sum("cost_usd", filter=Q(pricing=Pricing.ESTIMATED)),
        "all_estimated_tokens": Sum(ALL_TOKENS, filter=Q(pricing=Pricing.ESTIMATED), default=0),
        "all_unpriced_tokens": Sum(ALL_TOKENS, filter=Q(pricing=Pricing.UNPRICED), default=0),
    }


def _spend(row: Mapping[str, Any]) -> Spend:
    sums = {field.name: row[f"all_{field.name}"] for field in fields(Spend)}
    return Spend(**{name: amount and round(amount, 8) for name, amount in sums.items()})


def _known_sum(amounts: Iterable[Any]) -> Any:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if known else None
