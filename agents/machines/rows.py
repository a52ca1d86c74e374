"""What the Machines page says of each machine: what it told us, and what its runs show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Max, QuerySet
from django.utils import timezone

from agents.models import Machine, Run
from sessions.models import Harness
from sessions.reading import NOT_UNDERSTOOD
from workspaces.actor import Actor

GAPS_COUNTED_FOR = timedelta(days=30)


@dataclass(frozen=True)
class HarnessRow:
    name: str
    version: str
    last_event_at: datetime | None


@dataclass(frozen=True)
class MachineRow:
    machine: Machine
    last_contact_at: datetime
    harnesses: list[HarnessRow]
    not_understood: int


def machine_rows(actor: Actor, machines: Sequence[Machine]) -> list[MachineRow]:
    runs = Run.objects.visible_to(actor).filter(machine__in=machines).order_by()
    heard, missed = _last_heard(runs), _not_understood(runs)
    return [
        MachineRow(
            machine=machine,
            last_contact_at=max([machine.checked_in_at, *heard[machine.pk].values()]),
            harnesses=_harnesses(machine, heard=heard[machine.pk]),
            not_understood=missed[machine.pk],
        )
        for machine in machines
    ]


def _last_heard(runs: QuerySet[Run]) -> dict[UUID, dict[str, datetime]]:
    """By machine, then by harness."""
    heard: dict[UUID, dict[str, datetime]] = defaultdict(dict)
    latest = runs.values_list("machine", "harness").annotate(Max("last_contact_at"))
    for machine, harness, moment in latest:
        heard[machine][harness] = moment
    return heard


def _not_understood(runs: QuerySet[Run]) -> Counter[UUID]:
    """By machine. A session counts once, however many runs it had there."""
    recent = runs.filter(last_contact_at__gt=timezone.now() - GAPS_COUNTED_FOR)
    rows = recent.exclude(session__gaps={}).values_list("machine", "session", "session__gaps")
    by_session = {(machine, session): gaps for machine, session, gaps in rows}
    missed: Counter[UUID] = Counter()
    for (machine, _), gaps in by_session.items():
        missed[machine] += sum(part.get(gap, 0) for part in gaps.values() for gap in NOT_UNDERSTOOD)
    return missed


def _harnesses(machine: Machine, *, heard: dict[str, datetime]) -> list[HarnessRow]:
    rows = []
    for harness in Harness:
        if harness in machine.harnesses or harness in heard:
            told = machine.harnesses.get(harness, {})
            moments = [heard[harness]] if harness in heard else []
            if "last_event_at" in told:
                moments.append(datetime.fromisoformat(told["last_event_at"]))
            last = max(moments, default=None)
            rows.append(HarnessRow(str(harness.label), told.get("version", ""), last))
    return rows
