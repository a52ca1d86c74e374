"""What a workspace's plan allows. A smaller plan hides, and never deletes."""

from collections import defaultdict

from django.db.models import QuerySet

from billing.models import Subscription
from workspaces.models import Workspace
from workspaces.prepared import prepared


def history_days(workspace: Workspace) -> int | None:
    """How far back its archives show. None is unlimited."""
    limits = history_limits().items()
    return next((days for days, workspaces in limits if workspace.pk in workspaces), None)


def history_limits() -> dict[int, list[int]]:
    """The ids of the workspaces that have a limit, by its days."""
    limited = defaultdict(list)
    for workspace, custom, of_plan in _subscriptions():
        if (days := of_plan if custom is None else custom) is not None:
            limited[days].append(workspace)
    return limited


@prepared
def _subscriptions() -> QuerySet[Subscription, tuple[int, int | None, int | None]]:
    return Subscription.objects.values_list("workspace", "history_days", "plan__history_days")
