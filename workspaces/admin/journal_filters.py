"""The journal's menus, which must open at once however long it has grown."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Now
from django.http import HttpRequest

from workspaces.console.audiences import OPERATORS, actor_of, own_workspaces
from workspaces.console.filters import Menu
from workspaces.models import User

OF_THE_SERVER = r"^(plan|price|user)\."

# From each action to the next in the index, where DISTINCT would read every entry.
_EVERY_ACTION = """
    WITH RECURSIVE seen (action) AS (
        SELECT MIN(action) FROM workspaces_journalentry
        UNION ALL
        SELECT (SELECT MIN(action) FROM workspaces_journalentry WHERE action > seen.action)
        FROM seen WHERE action IS NOT NULL
    )
    SELECT action FROM seen WHERE action IS NOT NULL
"""


def _actions(condition: str = "", values: Sequence[int] = ()) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(f"{_EVERY_ACTION} {condition}", values)
        return [action for [action] in cursor.fetchall()]


def own_ids(request: HttpRequest) -> list[int]:
    """With a subquery in their place, SQLite would sort all of a workspace's entries."""
    return list(own_workspaces(request).values_list("pk", flat=True))


def _actions_in(workspaces: list[int]) -> list[str]:
    ids = [0, *workspaces]
    places = ", ".join(["%s"] * len(ids))
    first = f"""
        SELECT MIN(workspace_id) FROM workspaces_journalentry
        WHERE action = seen.action AND workspace_id IN ({places})
    """  # noqa: S608
    return _actions(f"AND ({first}) IS NOT NULL", ids)


def _servers_actions(request: HttpRequest) -> list[str]:
    if not OPERATORS.includes(actor_of(request)):
        return []
    return [action for action in _actions() if re.match(OF_THE_SERVER, action)]


class ByAction(Menu):
    title = "All actions"
    parameter_name = "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        actions = {*_actions_in(own_ids(request)), *_servers_actions(request)}
        return [(action, action) for action in sorted(actions)]

    def condition(self, value: str) -> Q:
        return Q(action=value)


class ByPerson(Menu):
    title = "Anyone"
    parameter_name = "person"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        theirs = model_admin.get_queryset(request).filter(user=OuterRef("pk")).order_by()
        people = User.objects.alias(one=Subquery(theirs.values("pk")[:1])).exclude(one=None)
        return [(user.username, user.username) for user in people.order_by("username")]

    def condition(self, value: str) -> Q:
        return Q(user__username=value)


class ByAge(Menu):
    title = "Any time"
    parameter_name = "days"
    options = {
        str(days): (f"In the last {label}", Q(at__gte=Now() - timedelta(days=days)))
        for days, label in {1: "day", 7: "week", 30: "30 days", 365: "year"}.items()
    }
