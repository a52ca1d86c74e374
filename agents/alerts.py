"""Which alerts a person sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from agents.models import Run
from billing.budgets import wording
from billing.models.budgets import Alert, AlertKind, AlertQuerySet
from sessions.models import Session
from workspaces.actor import Actor
from workspaces.models import Workspace

OPEN_FOR = timedelta(days=31)  # or a new member would start with every alert there ever was


def alerts_for(actor: Actor, workspace: Workspace) -> AlertQuerySet:
    """A run's alert is as private as its session, and is not shown once that is deleted."""
    session = Session.objects.visible_to(actor).filter(pk=OuterRef("session_id"))
    return workspace.alerts.within_reach_of(actor).filter(Q(session_id=None) | Exists(session))


def open_alerts(actor: Actor, workspace: Workspace) -> AlertQuerySet:
    """A higher mark replaces an alert. A month's is answered once its cap is changed or removed."""
    same = {name: OuterRef(name) for name in ("subject", "kind", "cap_usd")}
    higher = Alert.objects.filter(**same, percent__gt=OuterRef("percent"))
    budgets = workspace.budgets.alias(scope=Coalesce("project", 0))
    same_cap = budgets.filter(scope=Coalesce(OuterRef("project"), 0), month_usd=OuterRef("cap_usd"))
    recent = alerts_for(actor, workspace).filter(created_at__gt=timezone.now() - OPEN_FOR)
    standing = recent.filter(~Exists(higher), ~Q(kind=AlertKind.MONTH) | Exists(same_cap))
    return standing.exclude(dismissed_by=actor.user)


@dataclass(frozen=True)
class AlertRow:
    alert: Alert
    headline: str
    detail: str
    run: Run | None
    is_open: bool


def alert_rows(actor: Actor, workspace: Workspace, alerts: Sequence[Alert]) -> list[AlertRow]:
    runs = Run.objects.select_related("user").in_bulk([alert.run_id for alert in alerts])
    still_open = set(open_alerts(actor, workspace).values_list("pk", flat=True))
    return [
        AlertRow(
            alert=alert,
            headline=wording.headline(alert, place=(alert.project or workspace).name),
            detail=wording.detail(alert),
            run=runs.get(alert.run_id),
            is_open=alert.pk in still_open,
        )
        for alert in alerts
    ]
